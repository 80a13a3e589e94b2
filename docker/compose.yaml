# LAKEHOUSE=/data/lh_raw LAKEPORT_SA_PASSWORD=... docker compose -f docker/compose.yaml up
services:
  lakeport:
    build:
      context: ..
      dockerfile: docker/Dockerfile
    command: [serve, --host, 0.0.0.0, --lakehouse, lh_raw=/data/lh_raw]
    environment:
      LAKEPORT_SA_PASSWORD: ${LAKEPORT_SA_PASSWORD:?Set the password of sa}
    ports:
      - 127.0.0.1:1433:1433
      - 127.0.0.1:8433:8433
    volumes:
      - ${LAKEHOUSE:?Set the folder that holds Tables}:/data/lh_raw:ro
      - state:/var/lib/lakeport
    restart: unless-stopped
    stop_grace_period: 45s

volumes:
  state:
