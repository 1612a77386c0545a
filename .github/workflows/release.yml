# Every push is tested and built. A tag such as v0.1.0 also publishes the binaries and the image.
name: Test and release
on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    env:
      CHROMIUM: /usr/bin/google-chrome
    steps:
      - uses: actions/checkout@v5
      - uses: mamba-org/setup-micromamba@v2
      - uses: actions/setup-go@v6
        with:
          go-version-file: examples/go/go.mod
          cache-dependency-path: examples/go/go.sum
      - run: .ci/run

  binaries:
    needs: test
    strategy:
      matrix:
        include:
          - {os: ubuntu-24.04, name: linux-amd64, flags: -C target-feature=+crt-static}
          - {os: ubuntu-24.04-arm, name: linux-arm64, flags: -C target-feature=+crt-static}
          - {os: macos-latest, name: darwin-arm64, flags: ""}
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v5
      - run: cargo rustc --locked --release --bin fauxzone -- ${{ matrix.flags }}
      - run: target/release/fauxzone exec -- target/release/fauxzone health
      - run: tar -czf fauxzone-${{ matrix.name }}.tar.gz LICENSE README.md -C target/release fauxzone
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.name }}
          path: fauxzone-*.tar.gz

  image:
    needs: test
    runs-on: ubuntu-latest
    permissions:
      contents: read
      packages: write
    steps:
      - uses: actions/checkout@v5
      - run: docker build --tag fauxzone .
      - name: Apply the GKE example against the image
        run: docker compose --file examples/ci/compose.yaml run --rm terraform
      - name: Publish
        if: github.ref_type == 'tag'
        env:
          TOKEN: ${{ github.token }}
        run: |
          image=ghcr.io/${GITHUB_REPOSITORY,,}:${GITHUB_REF_NAME#v}
          docker login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<<"$TOKEN"
          docker tag fauxzone "$image"
          docker push "$image"

  release:
    if: github.ref_type == 'tag'
    needs: [binaries, image]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          merge-multiple: true
      - run: sha256sum fauxzone-*.tar.gz > SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes fauxzone-*.tar.gz SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
