FROM python:3.13-slim AS build
WORKDIR /source
COPY pyproject.toml README.md LICENSE ./
COPY bot bot
COPY classifier classifier
COPY training training
RUN python -m venv /opt/hatescreen && /opt/hatescreen/bin/pip install --no-cache-dir ".[postgres]"

FROM python:3.13-slim
COPY --from=build /opt/hatescreen /opt/hatescreen
RUN useradd --uid 10001 --create-home hatescreen && install -d -o hatescreen -m 700 /data
# The default data_dir becomes /data/hatescreen; config.yaml and .env are read from /data.
ENV PATH=/opt/hatescreen/bin:$PATH XDG_DATA_HOME=/data
USER 10001
WORKDIR /data
VOLUME /data
ENTRYPOINT ["hatescreen"]
CMD ["run"]
