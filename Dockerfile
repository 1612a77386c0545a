# The builder needs a Rust toolchain for a glibc target, a C compiler and the static C library.
ARG BUILDER=docker.io/library/rust:1-slim-bookworm

FROM ${BUILDER} AS build
WORKDIR /source
COPY . .
RUN cargo rustc --locked --release --bin fauxzone -- -C target-feature=+crt-static \
    && mkdir -p /image/data /image/tmp \
    && cp "${CARGO_TARGET_DIR:-target}/release/fauxzone" /image/

FROM scratch
COPY --from=build /image/fauxzone /fauxzone
COPY --from=build --chown=65532:65532 /image/data /data
COPY --from=build --chown=65532:65532 /image/tmp /tmp
USER 65532:65532
WORKDIR /data
ENV PATH=/ FAUXZONE_LISTEN=0.0.0.0:8787
EXPOSE 8787
HEALTHCHECK --interval=2s --timeout=2s --retries=15 CMD ["/fauxzone", "health"]
ENTRYPOINT ["/fauxzone"]
CMD ["serve"]
