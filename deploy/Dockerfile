# From the top of the repository: docker build --file deploy/Dockerfile --tag detent .

FROM debian:12-slim AS build
WORKDIR /src
COPY . .
RUN ./dev package

FROM debian:12-slim
COPY --from=build /src/build/package/*.deb /tmp/
RUN apt-get update \
    && apt-get install --yes --no-install-recommends /tmp/*.deb \
    && rm -rf /tmp/*.deb /var/lib/apt/lists/* \
    && groupadd --gid 10001 detent \
    && useradd --uid 10001 --gid detent --home-dir /var/lib/detent --shell /usr/sbin/nologin detent \
    && install --directory --owner detent --group detent --mode 700 /var/lib/detent

# By number, so that Kubernetes can tell that it is not root.
USER 10001:10001
# On this address the server will not start without a secret, or --insecure.
ENV DETENT_LISTEN=0.0.0.0:7420
EXPOSE 7420
# The image has no HTTP client but Bash.
HEALTHCHECK --interval=10s --timeout=5s CMD ["bash", "-c", \
    "exec 3<>/dev/tcp/127.0.0.1/${DETENT_LISTEN##*:} && printf 'GET /healthz HTTP/1.0\\r\\n\\r\\n' >&3 && read -r _ status _ <&3 && [[ $status == 200 ]]"]
ENTRYPOINT ["detentd"]
