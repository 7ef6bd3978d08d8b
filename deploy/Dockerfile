# The server and the hub with the page built in, their libraries, and no shell. At the top of the
# repository:
#   docker build -f deploy/Dockerfile -t ratsnake-server .
# It runs the server, or with `--entrypoint ratsnake-hub` the hub.

# Any image with apt and the packages of Debian 12 or later. Only the build runs in it.
ARG BASE_IMAGE=debian:bookworm-slim

FROM ${BASE_IMAGE} AS build
WORKDIR /source
COPY scripts/install-packages scripts/
COPY scripts/packages/server scripts/packages/web scripts/packages/
RUN scripts/install-packages server web
COPY . .
RUN scripts/build-web
RUN cmake --preset server && cmake --build --preset server --target ratsnake-server ratsnake-hub
RUN deploy/gather-image build/server-only/bin /image \
    && install -d -m 775 /volume/data

FROM scratch
LABEL org.opencontainers.image.title="ratsnake-server" \
      org.opencontainers.image.description="The server and the hub of Ratsnake, a game of snakes that hunt mice"
COPY --from=build /image/ /

# Group 0 may write too, since that is the group of a container started with only a uid.
COPY --from=build --chown=65532:0 /volume/ /
USER 65532:65532
ENV PATH=/usr/bin RATSNAKE_SERVER_DATA_DIR=/data RATSNAKE_HUB_DATA_DIR=/data
WORKDIR /data
VOLUME /data
EXPOSE 7287/udp 7287/tcp
EXPOSE 7289/tcp
HEALTHCHECK --interval=15s --timeout=5s --start-period=5s \
    CMD ["/usr/bin/ratsnake-healthcheck"]
ENTRYPOINT ["/usr/bin/ratsnake-server"]
