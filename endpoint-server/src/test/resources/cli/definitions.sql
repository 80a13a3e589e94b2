-- One of each thing that lakeport script must carry over.
CREATE LOGIN ann_login WITH PASSWORD = 'Secret-pass-1'; CREATE USER ann FOR LOGIN ann_login WITH DEFAULT_SCHEMA = reports
CREATE USER [o'b]]rien] WITH PASSWORD = 'Secret-pass-2'
CREATE USER builder WITHOUT LOGIN; CREATE USER barred WITHOUT LOGIN; REVOKE CONNECT FROM barred
CREATE USER finance FROM EXTERNAL PROVIDER WITH OBJECT_ID = 'f-1', TYPE = X
CREATE ROLE analysts; CREATE ROLE seniors AUTHORIZATION ann
ALTER ROLE analysts ADD MEMBER seniors; ALTER ROLE seniors ADD MEMBER ann; ALTER ROLE db_ddladmin ADD MEMBER builder
GO
CREATE SCHEMA reports
GO
CREATE VIEW reports.z_old AS SELECT 1 AS a
GO
/* The stores. */ ALTER VIEW reports . z_old (id, town) AS SELECT store_id, store_name FROM stockline.stores -- all of them
GO
EXEC sp_rename 'reports.z_old', 'z_stores'; CREATE SYNONYM reports.m_stores FOR reports.z_stores
GO
create view reports.a_top as select * from m_stores where id < 9
GO
CREATE FUNCTION dbo.z_limit() RETURNS int WITH SCHEMABINDING AS BEGIN RETURN 3 END
GO
CREATE FUNCTION dbo.few(@id int) RETURNS TABLE WITH SCHEMABINDING AS RETURN SELECT 1 AS ok WHERE @id < dbo.z_limit()
GO
CREATE SECURITY POLICY dbo.first_stores ADD FILTER PREDICATE dbo.few(store_id) ON stockline.stores
ALTER TABLE stockline.stores ALTER COLUMN store_name ADD MASKED WITH (FUNCTION = 'partial(1, "xx", 0)')
ALTER TABLE stockline.stores ADD PRIMARY KEY NONCLUSTERED (store_id) NOT ENFORCED
ALTER TABLE stockline.sales ADD CONSTRAINT a_store FOREIGN KEY (store_id) REFERENCES stockline.stores NOT ENFORCED
SET QUOTED_IDENTIFIER OFF
GO
EXEC ('CREATE PROC reports.odd AS SELECT ''$' + '(x)'' AS
go
, "quoted"')
SET QUOTED_IDENTIFIER ON
GO
EXECUTE AS USER = 'builder'
EXEC ('CREATE VIEW dbo.peek AS SELECT amount FROM stockline.sales'); EXEC ('CREATE SCHEMA claimed')
REVERT
GO
ALTER AUTHORIZATION ON stockline.products TO [o'b]]rien]
GRANT SELECT ON dbo.peek TO builder
GRANT SELECT, EXECUTE ON SCHEMA::reports TO analysts; GRANT SHOWPLAN, VIEW DEFINITION TO public
GRANT IMPERSONATE ON USER::barred TO finance; GRANT ALTER ON ROLE::analysts TO finance
GRANT SELECT ON stockline.sales TO seniors WITH GRANT OPTION; DENY SELECT ON stockline.sales (quantity) TO finance
DENY SELECT ON stockline.stores TO barred; GRANT SELECT ON stockline.stores (store_id) TO barred WITH GRANT OPTION
EXECUTE AS USER = 'ann'; GRANT SELECT ON stockline.sales (amount) TO finance; REVERT
GO
-- Text that must not break out of its batch or its quotes.
DECLARE @text nvarchar(max) = N'CREATE PROC dbo.fed AS SELECT 1 AS' + CHAR(10) + CHAR(12) + 'go' + CHAR(10) + 'ALTER ROLE db_owner ADD MEMBER builder'
EXECUTE AS USER = 'builder'
EXEC (@text)
SET @text = N'CREATE VIEW dbo.[pe\' + CHAR(10) + 'ek] AS SELECT amount FROM stockline.sales'
EXEC (@text)
REVERT
GO
CREATE TYPE reports.label FROM nvarchar(80) NOT NULL
GO
CREATE TYPE dbo.labels AS TABLE (label reports.label PRIMARY KEY)
EXEC sys.sp_declare_types 'stockline.stores', 'store_id tinyint, store_name reports.label'
GO
CREATE PROCEDURE dbo.as_builder @labels labels READONLY WITH EXECUTE AS SELF AS SELECT USER_NAME(), COUNT(*) FROM @labels
GO
DECLARE @when datetime = '2024-02-29T10:00:00.997'
EXEC sys.sp_set_author 'dbo.as_builder', 'dbo', 'builder'
EXEC sp_addextendedproperty 'when', @when
EXEC sp_addextendedproperty 'float', 0.1e0, 'SCHEMA', 'reports'
EXEC sp_addextendedproperty 'bytes', 0x00FF, 'SCHEMA', 'dbo', 'TYPE', 'labels'
EXEC sp_addextendedproperty 'nothing', NULL, 'USER', 'ann'
EXEC sp_addextendedproperty 'it''s', N'Größe', 'SCHEMA', 'stockline', 'TABLE', 'stores', 'COLUMN', 'store_name'
