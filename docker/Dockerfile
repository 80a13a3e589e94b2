# From the project's root: docker build -f docker/Dockerfile -t lakeport .
FROM maven:3.9-eclipse-temurin-17 AS build
WORKDIR /source
COPY . .
RUN mvn -B -q -Pdistribution -Dmaven.test.skip=true package

FROM eclipse-temurin:17-jre
RUN useradd --uid 10001 --no-create-home lakeport && install -d -o lakeport -m 700 /var/lib/lakeport
COPY --from=build /source/endpoint-server/target/lib /opt/lakeport/lib
COPY bin/lakeport bin/java.options /opt/lakeport/bin/
ENV PATH=/opt/lakeport/bin:$PATH
USER 10001
# The state folder is .lakeport in here.
WORKDIR /var/lib/lakeport
VOLUME /var/lib/lakeport
EXPOSE 1433 8433
HEALTHCHECK --start-period=30s CMD ["bash", "-c", \
  "exec 3<>/dev/tcp/127.0.0.1/8433 && printf 'GET /health/ready HTTP/1.0\\r\\n\\r\\n' >&3 && grep -q ' 200 OK' <&3"]
ENTRYPOINT ["lakeport"]
CMD ["serve", "--host", "0.0.0.0", "--workspace", "/data"]
