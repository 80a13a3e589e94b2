# Three replicas on one PostgreSQL, behind a TCP balancer:
# LAKEHOUSE=/data/lh_raw LAKEPORT_SA_PASSWORD=... LAKEPORT_STATE_PASSWORD=... docker compose -f docker/replicas.yaml up
services:
  lakeport:
    build:
      context: ..
      dockerfile: docker/Dockerfile
    command:
      - serve
      - --host=0.0.0.0
      - --lakehouse=lh_raw=/data/lh_raw
      - --state=jdbc:postgresql://state/lakeport?user=lakeport
    environment:
      LAKEPORT_SA_PASSWORD: ${LAKEPORT_SA_PASSWORD:?Set the password of sa}
      LAKEPORT_STATE_PASSWORD: ${LAKEPORT_STATE_PASSWORD:?Set a password for PostgreSQL}
    volumes:
      - ${LAKEHOUSE:?Set the folder that holds Tables}:/data/lh_raw:ro
    deploy:
      replicas: 3
    depends_on:
      state:
        condition: service_healthy
    restart: unless-stopped
    stop_grace_period: 45s

  state:
    image: postgres:17
    environment:
      POSTGRES_USER: lakeport
      POSTGRES_PASSWORD: ${LAKEPORT_STATE_PASSWORD}
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=lakeport]
      interval: 2s
      retries: 30
    volumes:
      - state:/var/lib/postgresql/data
    restart: unless-stopped

  balancer:
    image: haproxy:3.2
    ports:
      - 127.0.0.1:1433:1433
      - 127.0.0.1:8433:8433
    volumes:
      - ./haproxy.cfg:/usr/local/etc/haproxy/haproxy.cfg:ro
    depends_on: [lakeport]
    restart: unless-stopped

volumes:
  state:
