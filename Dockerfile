FROM python:3.11-slim

RUN --mount=type=bind,target=/source,rw \
    pip install --no-cache-dir --constraint /source/requirements-dev.txt "/source[postgres]" \
    && useradd --uid 1000 --home-dir /data --create-home dimmi

# Encoders and trained models go to /data/.cache, and a SQLite database to /data.
USER dimmi
WORKDIR /data
VOLUME /data
EXPOSE 8000
CMD ["sh", "-c", "exec dimmi serve /bots/*/ --host 0.0.0.0 --log json"]
