FROM python:3.13-slim AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/reshelf && /opt/reshelf/bin/pip install --no-cache-dir .

FROM python:3.13-slim
COPY --from=build /opt/reshelf /opt/reshelf
RUN useradd --uid 1000 --create-home reader && install -d -o reader -g reader -m 700 /data
ENV PATH=/opt/reshelf/bin:$PATH RESHELF_HOME=/data
USER 1000
VOLUME /data
EXPOSE 7374
HEALTHCHECK --interval=30s --timeout=5s --start-period=15s \
    CMD ["python", "-c", "import urllib.request as u; u.urlopen('http://127.0.0.1:7374/healthz')"]
# Every address inside the container; docker-compose.yml publishes it on loopback alone.
CMD ["reshelf", "serve", "--host", "0.0.0.0"]
