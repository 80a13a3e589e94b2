# What .NET programs do beyond queries. It prints what it found.
$ErrorActionPreference = 'Stop'
$address = "Server=$env:LAKEPORT_HOST,$env:LAKEPORT_PORT;Database=lh_raw;User Id=sa;Password=$env:LAKEPORT_PASSWORD"

function Open-Connection ($options) {
    $connection = [System.Data.SqlClient.SqlConnection]::new("$address;$options")
    $connection.Open()
    return $connection
}

function Get-Value ( $connection, $sql ) {
    return [System.Data.SqlClient.SqlCommand]::new( $sql, $connection ).ExecuteScalar()
}

$found = @{}
$connection = Open-Connection 'MultipleActiveResultSets=True'
$found.collections = @{}
foreach ($collection in $connection.GetSchema().Rows) {
    $found.collections[$collection.CollectionName] = $connection.GetSchema($collection.CollectionName).Rows.Count
}

$call = [System.Data.SqlClient.SqlCommand]::new( 'stockline.top_stores', $connection )
$call.CommandType = 'StoredProcedure'
[System.Data.SqlClient.SqlCommandBuilder]::DeriveParameters($call)
$found.parameters = @(
    $call.Parameters | ForEach-Object {
        "$($_.ParameterName) $($_.SqlDbType) $($_.Size) $($_.Direction)"
    }
)

$table = [System.Data.DataTable]::new()
$sql = 'SELECT store_id AS id, region FROM stockline.stores'
$null = [System.Data.SqlClient.SqlDataAdapter]::new( $sql, $connection ).FillSchema( $table, 'Source' )
$found.key = $table.Constraints[0].Columns[0].ColumnName
$reader = [System.Data.SqlClient.SqlCommand]::new( $sql, $connection ).ExecuteReader('KeyInfo')
$column = $reader.GetSchemaTable().Rows[0]
$found.base = "$($column.BaseSchemaName).$($column.BaseTableName).$($column.BaseColumnName)"
$reader.Close()

$sql = 'SELECT value FROM GENERATE_SERIES(1, 100000)'
$reader = [System.Data.SqlClient.SqlCommand]::new( $sql, $connection ).ExecuteReader()
$found.beside = Get-Value $connection 'SELECT 7'
$table = [System.Data.DataTable]::new()
$table.Load($reader)
$found.open = $table.Rows.Count
$connection.Close()

# The second connection is the first again, from the pool.
$scope = [System.Transactions.TransactionScope]::new()
$connection = Open-Connection ''
$null = Get-Value $connection 'CREATE VIEW dbo.in_scope AS SELECT 1 AS a'
$null = Get-Value $connection 'SET DATEFIRST 3'
$connection.Close()
$connection = Open-Connection ''
$found.scope = Get-Value $connection "SELECT CONCAT(@@TRANCOUNT, ' ', @@DATEFIRST)"
$connection.Close()
$scope.Complete()
$scope.Dispose()
ConvertTo-Json $found -Compress
