package io.lakeport.session.procedure;

/** The system procedures that are queries of the catalog views, and so show what those show. */
final class QueryProcedures {
    /** .NET's {@code GetSchema("Columns")}. Type 2 asks for the columns of column sets, of which there are none. */
    static final BuiltInProcedure MANAGED_COLUMNS = query(
            "sp_columns_managed",
            "@Catalog sysname = NULL, @Owner sysname = NULL, @Table sysname = NULL, @Column sysname = NULL, "
                    + "@SchemaType int = 0",
            """
                    SELECT TABLE_CATALOG, TABLE_SCHEMA, TABLE_NAME, COLUMN_NAME, ORDINAL_POSITION, COLUMN_DEFAULT,
                      IS_NULLABLE, DATA_TYPE, CHARACTER_MAXIMUM_LENGTH, CHARACTER_OCTET_LENGTH, NUMERIC_PRECISION,
                      NUMERIC_PRECISION_RADIX, NUMERIC_SCALE, DATETIME_PRECISION, CHARACTER_SET_CATALOG,
                      CHARACTER_SET_SCHEMA, CHARACTER_SET_NAME, COLLATION_CATALOG, CAST(0 AS bit) AS IS_SPARSE,
                      CAST(0 AS bit) AS IS_COLUMN_SET, CAST(0 AS bit) AS IS_FILESTREAM
                    FROM INFORMATION_SCHEMA.COLUMNS
                    WHERE (@Catalog IS NULL OR TABLE_CATALOG LIKE @Catalog) AND (@Owner IS NULL OR TABLE_SCHEMA LIKE @Owner)
                      AND (@Table IS NULL OR TABLE_NAME LIKE @Table) AND (@Column IS NULL OR COLUMN_NAME LIKE @Column)
                      AND @SchemaType <> 2
                    ORDER BY TABLE_SCHEMA, TABLE_NAME, ORDINAL_POSITION""");

    static final BuiltInProcedure MANAGED_INDEXES = query(
            "sp_indexes_managed",
            "@Catalog sysname = NULL, @Owner sysname = NULL, @Table sysname = NULL, @Name sysname = NULL",
            """
            SELECT DB_NAME() AS constraint_catalog, s.name AS constraint_schema, i.name AS constraint_name,
              DB_NAME() AS table_catalog, s.name AS table_schema, o.name AS table_name, i.name AS index_name, i.type_desc
            FROM sys.indexes i JOIN sys.objects o ON o.object_id = i.object_id JOIN sys.schemas s ON s.schema_id = o.schema_id
            WHERE i.index_id > 0 AND (@Catalog IS NULL OR DB_NAME() = @Catalog) AND (@Owner IS NULL OR s.name = @Owner)
              AND (@Table IS NULL OR o.name = @Table) AND (@Name IS NULL OR i.name = @Name)
            ORDER BY table_name, index_name""");

    static final BuiltInProcedure MANAGED_INDEX_COLUMNS = query(
            "sp_indexcolumns_managed",
            "@Catalog sysname = NULL, @Owner sysname = NULL, @Table sysname = NULL, @ConstraintName sysname = NULL, "
                    + "@Column sysname = NULL",
            """
            SELECT DB_NAME() AS constraint_catalog, s.name AS constraint_schema, i.name AS constraint_name,
              DB_NAME() AS table_catalog, s.name AS table_schema, o.name AS table_name, c.name AS column_name,
              CAST(k.key_ordinal AS int) AS ordinal_position, c.system_type_id AS KeyType, i.name AS index_name
            FROM sys.indexes i JOIN sys.objects o ON o.object_id = i.object_id JOIN sys.schemas s ON s.schema_id = o.schema_id
            JOIN sys.index_columns k ON k.object_id = i.object_id AND k.index_id = i.index_id
            JOIN sys.columns c ON c.object_id = k.object_id AND c.column_id = k.column_id
            WHERE i.index_id > 0 AND (@Catalog IS NULL OR DB_NAME() = @Catalog) AND (@Owner IS NULL OR s.name = @Owner)
              AND (@Table IS NULL OR o.name = @Table) AND (@ConstraintName IS NULL OR i.name = @ConstraintName)
              AND (@Column IS NULL OR c.name = @Column)
            ORDER BY table_name, index_name, ordinal_position""");

    /** .NET's {@code DeriveParameters}. A managed type is a value of {@code SqlDbType}. */
    static final BuiltInProcedure MANAGED_PARAMETERS = query(
            "sp_procedure_params_100_managed",
            "@procedure_name sysname, @group_number int = 1, @procedure_schema sysname = NULL, "
                    + "@parameter_name sysname = NULL",
            """
            DECLARE @id int = OBJECT_ID(ISNULL(QUOTENAME(@procedure_schema) + '.', '') + QUOTENAME(@procedure_name));
            WITH p AS (
              SELECT parameter_id, name, system_type_id, user_type_id, max_length, precision, scale, is_output
              FROM sys.parameters WHERE object_id = @id
              UNION ALL SELECT 0, N'', 56, 56, 4, 10, 0, 1 FROM sys.procedures WHERE object_id = @id)
            SELECT DB_NAME() AS PROCEDURE_CATALOG, OBJECT_SCHEMA_NAME(@id) AS PROCEDURE_SCHEMA,
              OBJECT_NAME(@id) AS PROCEDURE_NAME, IIF(parameter_id = 0, N'@RETURN_VALUE', p.name) AS PARAMETER_NAME,
              CAST(parameter_id AS smallint) AS ORDINAL_POSITION,
              CAST(IIF(parameter_id = 0, 4, IIF(is_output = 1, 2, 1)) AS smallint) AS PARAMETER_TYPE,
              CAST(0 AS tinyint) AS PARAMETER_HASDEFAULT, CAST(NULL AS nvarchar(255)) AS PARAMETER_DEFAULT,
              CAST(IIF(parameter_id = 0, 0, 1) AS bit) AS IS_NULLABLE, CAST(m.managed AS smallint) AS MANAGED_DATA_TYPE,
              CASE WHEN p.max_length = -1 THEN 0 WHEN m.id IN (231, 239) THEN p.max_length / 2
                WHEN m.id IN (165, 167, 173, 175) THEN p.max_length END AS CHARACTER_MAXIMUM_LENGTH,
              CAST(IIF(m.id IN (106, 108), p.precision, NULL) AS smallint) AS NUMERIC_PRECISION,
              CAST(IIF(m.id IN (106, 108), p.scale, NULL) AS smallint) AS NUMERIC_SCALE, t.name AS TYPE_NAME,
              IIF(t.is_table_type = 1, DB_NAME(), NULL) AS TYPE_CATALOG_NAME,
              IIF(t.is_table_type = 1, SCHEMA_NAME(t.schema_id), NULL) AS TYPE_SCHEMA_NAME,
              CAST(NULL AS sysname) AS XML_CATALOGNAME, CAST(NULL AS sysname) AS XML_SCHEMANAME,
              CAST(NULL AS sysname) AS XML_SCHEMACOLLECTIONNAME,
              CAST(IIF(m.id IN (41, 42, 43), p.scale, NULL) AS int) AS SS_DATETIME_PRECISION
            FROM p JOIN sys.types t ON t.user_type_id = p.user_type_id
            JOIN (VALUES (127, 0), (173, 1), (104, 2), (175, 3), (61, 4), (106, 5), (108, 5), (62, 6), (56, 8), (60, 9),
              (239, 10), (231, 12), (59, 13), (36, 14), (58, 15), (52, 16), (122, 17), (48, 20), (165, 21), (167, 22),
              (98, 23), (241, 25), (243, 30), (40, 31), (41, 32), (42, 33), (43, 34)) m (id, managed)
              ON m.id = p.system_type_id
            WHERE @parameter_name IS NULL OR p.name = @parameter_name
            ORDER BY parameter_id""");

    static final BuiltInProcedure HELP_DATABASE = query("sp_helpdb", "@dbname sysname = NULL", """
            SELECT name, CAST(NULL AS nvarchar(13)) AS db_size, SUSER_SNAME(owner_sid) AS owner,
              CAST(database_id AS smallint) AS dbid, CONVERT(nvarchar(11), create_date) AS created,
              N'Status=ONLINE, Collation=' + collation_name AS status, compatibility_level
            FROM sys.databases WHERE @dbname IS NULL OR database_id = DB_ID(@dbname) ORDER BY name""");

    static final BuiltInProcedure HELP_ROLE = query("sp_helprole", "@rolename sysname = NULL", """
            SELECT name AS RoleName, principal_id AS RoleId, 0 AS IsAppRole FROM sys.database_principals
            WHERE type = 'R' AND (@rolename IS NULL OR principal_id = USER_ID(@rolename)) ORDER BY principal_id""");

    static final BuiltInProcedure HELP_ROLE_MEMBER = query("sp_helprolemember", "@rolename sysname = NULL", """
            SELECT r.name AS DbRole, u.name AS MemberName, u.sid AS MemberSID FROM sys.database_role_members m
            JOIN sys.database_principals r ON r.principal_id = m.role_principal_id
            JOIN sys.database_principals u ON u.principal_id = m.member_principal_id
            WHERE @rolename IS NULL OR r.principal_id = USER_ID(@rolename) ORDER BY 1, 2""");

    static final BuiltInProcedure HELP_SERVER_ROLE_MEMBER =
            query("sp_helpsrvrolemember", "@srvrolename sysname = NULL", """
            SELECT r.name AS ServerRole, u.name AS MemberName, u.sid AS MemberSID FROM sys.server_role_members m
            JOIN sys.server_principals r ON r.principal_id = m.role_principal_id
            JOIN sys.server_principals u ON u.principal_id = m.member_principal_id
            WHERE @srvrolename IS NULL OR r.principal_id = SUSER_ID(@srvrolename) ORDER BY 1, 2""");

    static final BuiltInProcedure HELP_USER = query("sp_helpuser", "@name_in_db sysname = NULL", """
            SELECT u.name AS UserName, ISNULL(USER_NAME(m.role_principal_id), 'public') AS RoleName, l.name AS LoginName,
              l.default_database_name AS DefDBName, u.default_schema_name AS DefSchemaName, u.principal_id AS UserID,
              u.sid AS SID
            FROM sys.database_principals u LEFT JOIN sys.server_principals l ON l.sid = u.sid
            LEFT JOIN sys.database_role_members m ON m.member_principal_id = u.principal_id
            WHERE u.type <> 'R' AND (@name_in_db IS NULL OR USER_ID(@name_in_db) IN (u.principal_id, m.role_principal_id))
            ORDER BY 1, 2""");

    static final BuiltInProcedure HELP_LANGUAGE = query("sp_helplanguage", "@language sysname = NULL", """
            SELECT * FROM sys.syslanguages
            WHERE @language IS NULL OR LOWER(@language) IN (LOWER(name), LOWER(alias)) ORDER BY langid""");

    private QueryProcedures() {}

    private static BuiltInProcedure query(String name, String parameters, String sql) {
        return new BuiltInProcedure(
                name, parameters, frame -> frame.interpreter().runAll(frame.parse(sql)));
    }
}
