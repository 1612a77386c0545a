# The builder needs a Rust toolchain for a glibc target, a C compiler and the static C library.
ARG BUILDER=docker.io/library/rust:1-slim-bookworm
# These two serve only the `kubernetes` target. Its base needs /bin/sh and rm.
ARG MICROMAMBA=docker.io/mambaorg/micromamba:2
ARG SHELL_BASE=docker.io/library/debian:bookworm-slim

FROM ${BUILDER} AS build
WORKDIR /source
COPY . .
RUN cargo rustc --locked --release --package fauxzone --bin fauxzone -- -C target-feature=+crt-static \
    && mkdir -p /image/data /image/tmp \
    && cp "${CARGO_TARGET_DIR:-target}/release/fauxzone" /image/

FROM ${MICROMAMBA} AS programs
RUN micromamba create --quiet --yes --no-deps --override-channels --channel conda-forge --prefix /tmp/programs \
    kubernetes-server==1.34.3 etcd==3.4.16

FROM ${SHELL_BASE} AS kubernetes
COPY --from=programs /tmp/programs/bin/etcd /tmp/programs/bin/kube-apiserver /tmp/programs/bin/kube-controller-manager \
    /tmp/programs/bin/kube-scheduler /kubernetes/
COPY --from=build /image/fauxzone /fauxzone
COPY --from=build --chown=65532:65532 /image/data /data
USER 65532:65532
WORKDIR /data
ENV PATH=/:/usr/bin:/bin FAUXZONE_LISTEN=0.0.0.0:8787 FAUXZONE_KUBERNETES_DIR=/kubernetes
EXPOSE 8787
HEALTHCHECK --interval=2s --timeout=2s --retries=15 CMD ["/fauxzone", "health"]
ENTRYPOINT ["/fauxzone"]
CMD ["serve"]

# The last stage is the default.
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
