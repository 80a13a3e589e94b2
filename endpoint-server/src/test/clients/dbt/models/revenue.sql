select stores.region, sum(sales.amount) as amount
from {{ source('stockline', 'sales') }} as sales
join {{ source('stockline', 'stores') }} as stores on stores.store_id = sales.store_id
group by stores.region
