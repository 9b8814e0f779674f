FROM --platform=$BUILDPLATFORM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG TARGETOS TARGETARCH VERSION
RUN GOOS=$TARGETOS GOARCH=$TARGETARCH make build VERSION=$VERSION
RUN GOOS=$TARGETOS GOARCH=$TARGETARCH deploy/licences.sh out/licences && cp LICENSE out
# The image has no shell to make its folder with.
RUN mkdir -m 700 -p out/data

FROM scratch
# Probes, webhooks and mail verify certificates. The time zones are in the binary.
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build --chown=65532:65532 /src/out/ /
COPY --from=build /src/portal /usr/local/bin/portal
USER 65532:65532
# A portal.yaml that is mounted into this folder is read, and reloaded.
WORKDIR /etc/portal
ENV PATH=/usr/local/bin PORTAL_LISTEN=0.0.0.0:8080 PORTAL_DATA=/data
# SQLite's temporary files go to the volume, so that the rest can be read-only.
ENV TMPDIR=/data
VOLUME /data
EXPOSE 8080
HEALTHCHECK --interval=10s --timeout=5s --start-period=30s CMD ["portal", "health"]
ENTRYPOINT ["portal"]
CMD ["serve"]
