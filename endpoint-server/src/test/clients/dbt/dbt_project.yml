name: reports
profile: lakeport
models:
  reports:
    +materialized: view
    +grants:
      select: [analyst]
