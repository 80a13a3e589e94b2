select top 1 region from {{ ref('revenue') }} order by amount desc
