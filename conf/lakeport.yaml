# Lakeport's configuration: bin/lakeport serve --config conf/lakeport.yaml
#
# Flags win over this file. ${NAME} reads an environment variable, and ${file:PATH} a file.
# A relative path starts at this file's folder.
# The password of the administrator, sa, comes from the environment variable LAKEPORT_SA_PASSWORD.

# The address to listen on. 0.0.0.0 serves other machines too.
host: 127.0.0.1
# The port for SQL clients, and the one for HTTP.
port: 1433
httpPort: 8433

# Where Lakeport keeps its own data. The default is .lakeport in the working folder.
# state: /var/lib/lakeport
# Or a PostgreSQL database, which any number of servers share. See docs/state.md.
# state: { url: "jdbc:postgresql://db.example.org/lakeport", user: lakeport, password: "${file:state-password}" }

# How long the server's own history is kept, and at most how many entries of it.
# retention:
#   audit: { time: 365d, count: 1000000 }
#   checkRuns: { time: 365d, count: 200 }   # of each check
#   queries: { time: 30d, count: 10000 }

# Each lakehouse is a database. Its location is the folder that holds Tables/.
lakehouses:
#  lh_raw: { location: /data/lh_raw }
#  lh_curated:
#    location: /data/lh_curated
#    collation: case-insensitive   # or a name of SQL Server's; the default is case-sensitive
#    stringLength: 8000            # strings as varchar(8000), for tools that dislike varchar(max)
#    timestampType: datetime       # timestamps as datetime, for code that was written for it

# A folder of lakehouses. New ones are served as they appear.
# workspace: /data/workspace

# Where shortcuts may lead, besides the lakehouses that are served. Every lakehouse's shortcuts may lead there.
# allowedLocations: [/data/shared]

# For locations such as s3://bucket/lh or abfss://workspace@onelake.dfs.fabric.microsoft.com/lh.Lakehouse.
# Without credentials, the SDK's default chain finds them. docs/object-stores.md has all the settings.
# storage:
#   s3: { region: us-east-1, accessKey: "${S3_KEY}", secretKey: "${S3_SECRET}" }
#   azure: { tenantId: "${TENANT}", clientId: "${CLIENT}", clientSecret: "${CLIENT_SECRET}" }
#   cacheSize: 20GB                # of local disk, for the footers and columns that queries have fetched
#   maxStaleness: 0                # such as 5s, to spare a request for each table of each statement

# Other databases, read through JDBC. docs/linked-databases.md has all their settings.
# Drivers other than PostgreSQL's, SQL Server's and SQLite's go into a folder "drivers" beside this file.
# linkedDatabases:
#   old_reports: { url: "jdbc:postgresql://127.0.0.1/reports", user: reader, password: "${OLD_PASSWORD}" }

# A Spark Thrift server for the scans that outgrow this machine. docs/speed.md has all its settings.
# spark: { url: "jdbc:hive2://127.0.0.1:10000", driverPath: /opt/spark/jars, minScanSize: 50GB }

# Where each run of a check is reported. docs/checks.md says what is sent.
# checks:
#   webhook: https://alerts.example.org/lakeport
#   authorization: Bearer ${ALERT_TOKEN}
#   ownerSignInTime: 30d           # a token user's checks stop this long after their last sign-in
#   consoleUrl: https://lakeport.example.org:8433

# Destinations that a check can name in @notify.
# alerts:
#   ops: { slack: "${SLACK_URL}" }
#   team: { teams: "${TEAMS_URL}" }
#   finance: { mail: { host: smtp.example.org, from: lakeport@example.org, to: ann@example.org } }

# The zone of GETDATE() and its kin.
timeZone: UTC

# What keeps one client from taking what the others need. docs/limits.md has all the limits.
# limits:
#   connections: 2000
#   queryTime: 2h
#   idleTime: 8h
#   memory: 8GB                    # for running queries, outside the Java heap; beyond it they spill to disk
#   spill: 100GB
#   heapPerLogin: 1GB              # of the Java heap, for one login's requests, variables and prepared statements

# What is kept to spare work. A size of 0 turns that part off.
# cache:
#   memory: 512MB                  # results, partial results and plans
#   disk: 10GB                     # merged copies of small files, and of files with deleted rows
#   folder: /var/cache/lakeport    # the default is "cache" in the state folder
#   purgeSeconds: 60               # how long deleted data may stay in them

# Without a certificate the server makes one; "bin/lakeport certificate" exports it.
# tls:
#   certificate: server.pem        # a PEM chain, the server's own certificate first, or a PFX file
#   key: server.key                # unless the certificate's file holds the key
#   password: ${KEY_PASSWORD}      # of the PFX file or the key
#   required: true                 # false lets other machines encrypt only their login, or nothing

# Sign-in with tokens from Microsoft Entra or another OpenID Connect issuer.
# oidc:
#   issuer: https://login.microsoftonline.com/TENANT_ID/v2.0
#   audience: api://APP_ID         # Lakeport's own app registration; docs/securing.md has the steps
