package io.lakeport.catalog.system.views;

import io.lakeport.catalog.system.CatalogView;

/** The views on the objects, types, keys for encryption and settings that Lakeport lacks. Tools join to them, so they have columns, and no rows. */
final class EmptyViews {
    static final CatalogView<?> DEFAULT_CONSTRAINTS = objects("default_constraints", """
            parent_column_id int, definition nvarchar(max) NULL, is_system_named bit""");

    static final CatalogView<?> CHECK_CONSTRAINTS = objects("check_constraints", """
            is_disabled bit, is_not_for_replication bit, is_not_trusted bit, parent_column_id int,
            definition nvarchar(max) NULL, uses_database_collation bit NULL, is_system_named bit""");

    static final CatalogView<?> EDGE_CONSTRAINTS = objects("edge_constraints", """
            is_disabled bit, is_not_trusted bit, is_system_named bit, delete_referential_action tinyint NULL,
            delete_referential_action_desc nvarchar(60) NULL""");

    static final CatalogView<?> SEQUENCES = objects("sequences", """
            start_value sql_variant, increment sql_variant, minimum_value sql_variant, maximum_value sql_variant,
            is_cycling bit NULL, is_cached bit NULL, cache_size int NULL, system_type_id tinyint, user_type_id int,
            precision tinyint, scale tinyint NULL, current_value sql_variant, is_exhausted bit,
            last_used_value sql_variant NULL""");

    static final CatalogView<?> COMPUTED_COLUMNS = columns("computed_columns", """
            definition nvarchar(max) NULL, uses_database_collation bit, is_persisted bit""");

    static final CatalogView<?> IDENTITY_COLUMNS = columns("identity_columns", """
            seed_value sql_variant NULL, increment_value sql_variant NULL, last_value sql_variant NULL,
            is_not_for_replication bit NULL""");

    static final CatalogView<?> PERIODS = sys("periods", """
            name sysname NULL, period_type tinyint NULL, period_type_desc nvarchar(60) NULL, object_id int,
            start_column_id int, end_column_id int""");

    static final CatalogView<?> TRIGGERS = sys("triggers", """
            name sysname, object_id int, parent_class tinyint, parent_class_desc nvarchar(60) NULL, parent_id int,
            type char(2), type_desc nvarchar(60) NULL, create_date datetime, modify_date datetime, is_ms_shipped bit,
            is_disabled bit, is_not_for_replication bit, is_instead_of_trigger bit""");

    static final CatalogView<?> TRIGGER_EVENTS = sys("trigger_events", """
            object_id int, type int, type_desc nvarchar(128), is_first bit NULL, is_last bit NULL,
            event_group_type int NULL, event_group_type_desc nvarchar(128) NULL, is_trigger_event bit NULL""");

    static final CatalogView<?> NUMBERED_PROCEDURES = sys("numbered_procedures", """
            object_id int, procedure_number smallint NULL, definition nvarchar(max) NULL""");

    static final CatalogView<?> ASSEMBLY_TYPES = types("assembly_types", """
            assembly_id int, assembly_class sysname NULL, is_binary_ordered bit NULL, is_fixed_length bit NULL,
            prog_id nvarchar(40) NULL, assembly_qualified_name nvarchar(4000) NULL""");

    static final CatalogView<?> ASSEMBLIES = sys("assemblies", """
            name sysname, principal_id int NULL, assembly_id int, clr_name nvarchar(4000) NULL,
            permission_set tinyint NULL, permission_set_desc nvarchar(60) NULL, is_visible bit, create_date datetime,
            modify_date datetime, is_user_defined bit NULL""");

    static final CatalogView<?> ASSEMBLY_MODULES = sys("assembly_modules", """
            object_id int, assembly_id int, assembly_class sysname NULL, assembly_method sysname NULL,
            null_on_null_input bit NULL, execute_as_principal_id int NULL""");

    static final CatalogView<?> XML_SCHEMA_COLLECTIONS = sys("xml_schema_collections", """
            xml_collection_id int, schema_id int, principal_id int NULL, name sysname, create_date datetime,
            modify_date datetime""");

    static final CatalogView<?> COLUMN_ENCRYPTION_KEYS = sys("column_encryption_keys", """
            name sysname, column_encryption_key_id int, create_date datetime, modify_date datetime""");

    static final CatalogView<?> COLUMN_MASTER_KEYS = sys("column_master_keys", """
            name sysname, column_master_key_id int, create_date datetime, modify_date datetime,
            key_store_provider_name sysname NULL, key_path nvarchar(4000) NULL, allow_enclave_computations int,
            signature varbinary(8000) NULL""");

    static final CatalogView<?> SENSITIVITY_CLASSIFICATIONS = sys("sensitivity_classifications", """
            class int, class_desc varchar(16), major_id int, minor_id int, label sysname NULL, label_id sysname NULL,
            information_type sysname NULL, information_type_id sysname NULL, rank int NULL, rank_desc varchar(8) NULL""");

    static final CatalogView<?> CERTIFICATES = sys("certificates", """
            name sysname, certificate_id int, principal_id int NULL, pvt_key_encryption_type char(2),
            pvt_key_encryption_type_desc nvarchar(60) NULL, is_active_for_begin_dialog bit NULL,
            issuer_name nvarchar(442) NULL, cert_serial_number nvarchar(64) NULL, sid varbinary(85) NULL,
            string_sid nvarchar(128) NULL, subject nvarchar(4000) NULL, expiry_date datetime NULL,
            start_date datetime NULL, thumbprint varbinary(32), attested_by nvarchar(260) NULL,
            pvt_key_last_backup_date datetime NULL, key_length int NULL""");

    static final CatalogView<?> ASYMMETRIC_KEYS = sys("asymmetric_keys", """
            name sysname, principal_id int NULL, asymmetric_key_id int, pvt_key_encryption_type char(2),
            pvt_key_encryption_type_desc nvarchar(60) NULL, thumbprint varbinary(32), algorithm char(2),
            algorithm_desc nvarchar(60) NULL, key_length int, sid varbinary(85) NULL, string_sid nvarchar(128) NULL,
            public_key varbinary(max), attested_by nvarchar(260) NULL, provider_type nvarchar(60) NULL,
            cryptographic_provider_guid uniqueidentifier NULL, cryptographic_provider_algid sql_variant NULL""");

    static final CatalogView<?> SYMMETRIC_KEYS = sys("symmetric_keys", """
            name sysname, principal_id int NULL, symmetric_key_id int, key_length int, key_algorithm char(2),
            algorithm_desc nvarchar(60) NULL, create_date datetime, modify_date datetime, key_guid uniqueidentifier NULL,
            key_thumbprint sql_variant NULL, provider_type nvarchar(60) NULL,
            cryptographic_provider_guid uniqueidentifier NULL, cryptographic_provider_algid sql_variant NULL""");

    static final CatalogView<?> KEY_ENCRYPTIONS = sys("key_encryptions", """
            key_id int, thumbprint varbinary(32) NULL, crypt_type char(4), crypt_type_desc nvarchar(60) NULL,
            crypt_property varbinary(max) NULL""");

    static final CatalogView<?> EXTENDED_PROCEDURES = objects("extended_procedures", "dll_name nvarchar(260) NULL");

    static final CatalogView<?> DATABASE_SCOPED_CREDENTIALS = sys("database_scoped_credentials", """
            name sysname, principal_id int NULL, credential_id int, credential_identity nvarchar(4000) NULL,
            create_date datetime, modify_date datetime, target_type nvarchar(100) NULL, target_id int NULL""");

    static final CatalogView<?> DATABASE_SCOPED_CONFIGURATIONS = sys("database_scoped_configurations", """
            configuration_id int NULL, name nvarchar(60) NULL, value sql_variant NULL,
            value_for_secondary sql_variant NULL, is_value_default bit NULL""");

    static final CatalogView<?> DATABASE_SERVICE_OBJECTIVES = sys("database_service_objectives", """
            database_id int, edition sysname NULL, service_objective sysname NULL, elastic_pool_name sysname NULL""");

    static final CatalogView<?> STANDARD_CHECK_CONSTRAINTS = standard("CHECK_CONSTRAINTS", """
            CONSTRAINT_CATALOG sysname NULL, CONSTRAINT_SCHEMA sysname NULL, CONSTRAINT_NAME sysname,
            CHECK_CLAUSE nvarchar(4000) NULL""");

    static final CatalogView<?> COLUMN_DOMAIN_USAGE = standard("COLUMN_DOMAIN_USAGE", """
            DOMAIN_CATALOG sysname NULL, DOMAIN_SCHEMA sysname NULL, DOMAIN_NAME sysname, TABLE_CATALOG sysname NULL,
            TABLE_SCHEMA sysname NULL, TABLE_NAME sysname, COLUMN_NAME sysname NULL""");

    static final CatalogView<?> DOMAIN_CONSTRAINTS = standard("DOMAIN_CONSTRAINTS", """
            CONSTRAINT_CATALOG sysname NULL, CONSTRAINT_SCHEMA sysname NULL, CONSTRAINT_NAME sysname,
            DOMAIN_CATALOG sysname NULL, DOMAIN_SCHEMA sysname NULL, DOMAIN_NAME sysname, IS_DEFERRABLE varchar(2),
            INITIALLY_DEFERRED varchar(2)""");

    static final CatalogView<?> DOMAINS = standard("DOMAINS", """
            DOMAIN_CATALOG sysname NULL, DOMAIN_SCHEMA sysname NULL, DOMAIN_NAME sysname, DATA_TYPE sysname NULL,
            CHARACTER_MAXIMUM_LENGTH int NULL, CHARACTER_OCTET_LENGTH int NULL, COLLATION_CATALOG sysname NULL,
            COLLATION_SCHEMA sysname NULL, COLLATION_NAME sysname NULL, CHARACTER_SET_CATALOG sysname NULL,
            CHARACTER_SET_SCHEMA sysname NULL, CHARACTER_SET_NAME sysname NULL, NUMERIC_PRECISION tinyint NULL,
            NUMERIC_PRECISION_RADIX smallint NULL, NUMERIC_SCALE int NULL, DATETIME_PRECISION smallint NULL,
            DOMAIN_DEFAULT nvarchar(4000) NULL""");

    static final CatalogView<?> STANDARD_SEQUENCES = standard("SEQUENCES", """
            SEQUENCE_CATALOG sysname NULL, SEQUENCE_SCHEMA sysname NULL, SEQUENCE_NAME sysname, DATA_TYPE sysname,
            NUMERIC_PRECISION tinyint, NUMERIC_PRECISION_RADIX smallint NULL, NUMERIC_SCALE int NULL,
            START_VALUE sql_variant, MINIMUM_VALUE sql_variant, MAXIMUM_VALUE sql_variant, INCREMENT sql_variant,
            CYCLE_OPTION bit NULL, DECLARED_DATA_TYPE sysname, DECLARED_NUMERIC_PRECISION tinyint,
            DECLARED_NUMERIC_SCALE tinyint NULL""");

    private EmptyViews() {}

    static CatalogView<?> sys(String name, String columns) {
        return CatalogView.empty("sys", name, columns);
    }

    static CatalogView<?> objects(String name, String ownColumns) {
        return ObjectViews.OBJECTS.emptied(name).fixedColumns(ownColumns);
    }

    private static CatalogView<?> columns(String name, String ownColumns) {
        return ObjectViews.COLUMNS.emptied(name).fixedColumns(ownColumns);
    }

    private static CatalogView<?> types(String name, String ownColumns) {
        return TypeViews.TYPES.emptied(name).fixedColumns(ownColumns);
    }

    private static CatalogView<?> standard(String name, String columns) {
        return CatalogView.empty(InformationSchema.SCHEMA, name, columns);
    }
}
