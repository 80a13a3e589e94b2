sources:
  - name: stockline
    tables:
      - name: stores
      - name: sales
        config:
          loaded_at_field: cast(sale_date as datetime2)
          freshness:
            error_after: { count: 36500, period: day }
models:
  - name: revenue
    description: Revenue by region
    columns:
      - name: region
        data_tests: [unique, not_null]
