# The bots in ./bots, on PostgreSQL. See docs/deployment.md.
services:
  dimmi:
    build: .
    command:
      - sh
      - -c
      - exec dimmi serve /bots/*/ --host 0.0.0.0 --workers 2 --log json
    env_file: .env
    environment:
      DIMMI_DB: postgresql://dimmi:${POSTGRES_PASSWORD:?set it in .env}@db/dimmi
    ports: ["127.0.0.1:8000:8000"] # For a proxy with TLS on this machine.
    volumes: ["./bots:/bots:ro", "data:/data"]
    depends_on:
      db: {condition: service_healthy}
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as web; web.urlopen('http://127.0.0.1:8000/ready')"]
      start_period: 5m # The first start fetches an encoder and trains.
    init: true
    restart: unless-stopped
    stop_grace_period: 45s

  db:
    image: postgres:17
    environment:
      POSTGRES_USER: dimmi
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=dimmi]
      interval: 5s
    restart: unless-stopped

volumes:
  data:
  database:
