package io.lakeport.catalog.system.views;

import io.lakeport.catalog.system.CatalogView;

/** The views on the files, partitions, special indexes, statistics and external data that Lakeport lacks. Tools join to them, so they have columns, and no rows. */
final class EmptyStorageViews {
    static final CatalogView<?> DATA_SPACES = EmptyViews.sys("data_spaces", """
            name sysname, data_space_id int, type char(2), type_desc nvarchar(60) NULL, is_default bit,
            is_system bit NULL""");

    static final CatalogView<?> FILEGROUPS = EmptyViews.sys("filegroups", """
            name sysname, data_space_id int, type char(2), type_desc nvarchar(60) NULL, is_default bit NULL,
            is_system bit NULL, filegroup_guid uniqueidentifier NULL, log_filegroup_id int NULL,
            is_read_only bit NULL, is_autogrow_all_files bit NULL""");

    static final CatalogView<?> PARTITION_SCHEMES = EmptyViews.sys("partition_schemes", """
            name sysname, data_space_id int, type char(2), type_desc nvarchar(60) NULL, is_default bit NULL,
            is_system bit NULL, function_id int""");

    static final CatalogView<?> PARTITION_FUNCTIONS = EmptyViews.sys("partition_functions", """
            name sysname, function_id int, type char(2), type_desc nvarchar(60) NULL, fanout int,
            boundary_value_on_right bit, is_system bit, create_date datetime, modify_date datetime""");

    static final CatalogView<?> PARTITION_RANGE_VALUES = EmptyViews.sys("partition_range_values", """
            function_id int, boundary_id int, parameter_id int, value sql_variant NULL""");

    static final CatalogView<?> PARTITION_PARAMETERS = EmptyViews.sys("partition_parameters", """
            function_id int, parameter_id int, system_type_id tinyint, max_length smallint, precision tinyint,
            scale tinyint, collation_name sysname NULL, user_type_id int""");

    static final CatalogView<?> DESTINATION_DATA_SPACES = EmptyViews.sys("destination_data_spaces", """
            partition_scheme_id int, destination_id int, data_space_id int""");

    static final CatalogView<?> DATABASE_FILES = EmptyViews.sys("database_files", """
            file_id int, file_guid uniqueidentifier NULL, type tinyint, type_desc nvarchar(60) NULL,
            data_space_id int, name sysname NULL, physical_name nvarchar(260) NULL, state tinyint NULL,
            state_desc nvarchar(60) NULL, size int, max_size int, growth int, is_media_read_only bit,
            is_read_only bit, is_sparse bit, is_percent_growth bit, is_name_reserved bit,
            is_persistent_log_buffer bit, create_lsn decimal(25) NULL, drop_lsn decimal(25) NULL,
            read_only_lsn decimal(25) NULL, read_write_lsn decimal(25) NULL, differential_base_lsn decimal(25) NULL,
            differential_base_guid uniqueidentifier NULL, differential_base_time datetime NULL,
            redo_start_lsn decimal(25) NULL, redo_start_fork_guid uniqueidentifier NULL,
            redo_target_lsn decimal(25) NULL, redo_target_fork_guid uniqueidentifier NULL, backup_lsn decimal(25) NULL""");

    static final CatalogView<?> MASTER_FILES = EmptyViews.sys("master_files", """
            database_id int, file_id int, file_guid uniqueidentifier NULL, type tinyint, type_desc nvarchar(60) NULL,
            data_space_id int, name sysname NULL, physical_name nvarchar(260) NULL, state tinyint NULL,
            state_desc nvarchar(60) NULL, size int, max_size int, growth int, is_media_read_only bit,
            is_read_only bit, is_sparse bit, is_percent_growth bit, is_name_reserved bit,
            is_persistent_log_buffer bit, create_lsn decimal(25) NULL, drop_lsn decimal(25) NULL,
            read_only_lsn decimal(25) NULL, read_write_lsn decimal(25) NULL, differential_base_lsn decimal(25) NULL,
            differential_base_guid uniqueidentifier NULL, differential_base_time datetime NULL,
            redo_start_lsn decimal(25) NULL, redo_start_fork_guid uniqueidentifier NULL,
            redo_target_lsn decimal(25) NULL, redo_target_fork_guid uniqueidentifier NULL,
            backup_lsn decimal(25) NULL, credential_id int NULL""");

    static final CatalogView<?> STATS = EmptyViews.sys("stats", """
            object_id int, name sysname NULL, stats_id int, auto_created bit NULL, user_created bit NULL,
            no_recompute bit NULL, has_filter bit NULL, filter_definition nvarchar(max) NULL, is_temporary bit NULL,
            is_incremental bit NULL, has_persisted_sample bit NULL, stats_generation_method int,
            stats_generation_method_desc varchar(80), auto_drop bit NULL""");

    static final CatalogView<?> STATS_COLUMNS = EmptyViews.sys("stats_columns", """
            object_id int, stats_id int, stats_column_id int NULL, column_id int NULL""");

    static final CatalogView<?> XML_INDEXES = indexes("xml_indexes", """
            using_xml_index_id int NULL, secondary_type char(1) NULL, secondary_type_desc nvarchar(60) NULL,
            xml_index_type tinyint NULL, xml_index_type_description nvarchar(60) NULL, path_id int NULL""");

    static final CatalogView<?> HASH_INDEXES = indexes("hash_indexes", """
            bucket_count int""");

    static final CatalogView<?> JSON_INDEXES = indexes("json_indexes", """
            optimize_for_array_search bit NULL""");

    static final CatalogView<?> VECTOR_INDEXES = indexes("vector_indexes", """
            vector_index_type nvarchar(60) NULL, distance_metric nvarchar(60) NULL,
            build_parameters nvarchar(4000) NULL""");

    static final CatalogView<?> SPATIAL_INDEXES = indexes("spatial_indexes", """
            spatial_index_type int, spatial_index_type_desc nvarchar(60) NULL, tessellation_scheme sysname NULL""");

    static final CatalogView<?> SPATIAL_INDEX_TESSELLATIONS = EmptyViews.sys("spatial_index_tessellations", """
            object_id int, index_id int, tessellation_scheme sysname NULL, bounding_box_xmin float NULL,
            bounding_box_ymin float NULL, bounding_box_xmax float NULL, bounding_box_ymax float NULL,
            level_1_grid smallint NULL, level_1_grid_desc nvarchar(60) NULL, level_2_grid smallint NULL,
            level_2_grid_desc nvarchar(60) NULL, level_3_grid smallint NULL, level_3_grid_desc nvarchar(60) NULL,
            level_4_grid smallint NULL, level_4_grid_desc nvarchar(60) NULL, cells_per_object int NULL""");

    static final CatalogView<?> SELECTIVE_XML_INDEX_PATHS = EmptyViews.sys("selective_xml_index_paths", """
            object_id int, index_id int, path_id int NULL, path nvarchar(4000) NULL, name sysname NULL,
            path_type tinyint NULL, path_type_desc sysname NULL, xml_component_id int NULL,
            xquery_type_description nvarchar(4000) NULL, is_xquery_type_inferred bit NULL, xquery_max_length int NULL,
            is_xquery_max_length_inferred bit NULL, is_node bit NULL, system_type_id tinyint NULL,
            user_type_id tinyint NULL, max_length smallint NULL, precision tinyint NULL, scale tinyint NULL,
            collation_name sysname NULL, is_singleton bit NULL""");

    static final CatalogView<?> INDEX_RESUMABLE_OPERATIONS = EmptyViews.sys("index_resumable_operations", """
            object_id int, index_id int, name sysname, sql_text nvarchar(max) NULL, last_max_dop smallint,
            partition_number int NULL, state tinyint, state_desc nvarchar(60) NULL, start_time datetime,
            last_pause_time datetime NULL, total_execution_time int, percent_complete float, page_count bigint""");

    static final CatalogView<?> FILETABLES = EmptyViews.sys("filetables", """
            object_id int, is_enabled bit, directory_name nvarchar(256), filename_collation_id int,
            filename_collation_name nvarchar(129)""");

    static final CatalogView<?> FILETABLE_OBJECTS =
            EmptyViews.sys("filetable_system_defined_objects", "object_id int, parent_object_id int");

    static final CatalogView<?> FULLTEXT_INDEX_COLUMNS = EmptyViews.sys("fulltext_index_columns", """
            object_id int, column_id int, type_column_id int NULL, language_id int, statistical_semantics int""");

    static final CatalogView<?> FULLTEXT_CATALOGS = EmptyViews.sys("fulltext_catalogs", """
            fulltext_catalog_id int, name sysname, path nvarchar(260) NULL, is_default bit,
            is_accent_sensitivity_on bit, data_space_id int NULL, file_id int NULL, principal_id int NULL,
            is_importing bit""");

    static final CatalogView<?> FULLTEXT_INDEXES = EmptyViews.sys("fulltext_indexes", """
            object_id int, unique_index_id int, index_version int NULL, fulltext_catalog_id int NULL, is_enabled bit,
            change_tracking_state char(1) NULL, change_tracking_state_desc nvarchar(60) NULL, has_crawl_completed bit,
            crawl_type char(1), crawl_type_desc nvarchar(60) NULL, crawl_start_date datetime NULL,
            crawl_end_date datetime NULL, incremental_timestamp binary(8) NULL, stoplist_id int NULL,
            property_list_id int NULL, data_space_id int""");

    static final CatalogView<?> FULLTEXT_STOPLISTS = EmptyViews.sys("fulltext_stoplists", """
            stoplist_id int, name sysname, create_date datetime, modify_date datetime, principal_id int NULL""");

    static final CatalogView<?> REGISTERED_SEARCH_PROPERTY_LISTS =
            EmptyViews.sys("registered_search_property_lists", """
            property_list_id int, name sysname, create_date datetime, modify_date datetime, principal_id int NULL""");

    static final CatalogView<?> CHANGE_TRACKING_DATABASES = EmptyViews.sys("change_tracking_databases", """
            database_id int, is_auto_cleanup_on tinyint NULL, retention_period int NULL,
            retention_period_units tinyint NULL, retention_period_units_desc nvarchar(60) NULL,
            max_cleanup_version bigint NULL""");

    static final CatalogView<?> CHANGE_TRACKING_TABLES = EmptyViews.sys("change_tracking_tables", """
            object_id int, is_track_columns_updated_on bit, min_valid_version bigint NULL, begin_version bigint NULL,
            cleanup_version bigint NULL""");

    static final CatalogView<?> DM_TRAN_PERSISTENT_VERSION_STORE_STATS =
            EmptyViews.sys("dm_tran_persistent_version_store_stats", """
            database_id int NULL, pvs_filegroup_id smallint NULL, persistent_version_store_size_kb bigint NULL,
            online_index_version_store_size_kb bigint NULL, current_aborted_transaction_count bigint NULL,
            oldest_active_transaction_id bigint NULL, oldest_aborted_transaction_id bigint NULL,
            min_transaction_timestamp bigint NULL, online_index_min_transaction_timestamp bigint NULL,
            secondary_low_water_mark bigint NULL, offrow_version_cleaner_start_time datetime2 NULL,
            offrow_version_cleaner_end_time datetime2 NULL, aborted_version_cleaner_start_time datetime2 NULL,
            aborted_version_cleaner_end_time datetime2 NULL""");

    static final CatalogView<?> EXTERNAL_DATA_SOURCES = EmptyViews.sys("external_data_sources", """
            data_source_id int, name sysname, location nvarchar(4000), type_desc nvarchar(255) NULL, type tinyint,
            resource_manager_location nvarchar(4000) NULL, credential_id int, database_name sysname NULL,
            shard_map_name sysname NULL, connection_options nvarchar(4000) NULL, pushdown nvarchar(256)""");

    static final CatalogView<?> EXTERNAL_FILE_FORMATS = EmptyViews.sys("external_file_formats", """
            file_format_id int, name sysname, format_type nvarchar(100), field_terminator nvarchar(10) NULL,
            string_delimiter nvarchar(10) NULL, date_format nvarchar(50) NULL, use_type_default bit NULL,
            serde_method nvarchar(255) NULL, row_terminator nvarchar(10) NULL, encoding nvarchar(10) NULL,
            data_compression nvarchar(255) NULL, first_row int NULL, parser_version nvarchar(32) NULL""");

    static final CatalogView<?> EXTERNAL_TABLES = EmptyViews.objects("external_tables", """
            max_column_id_used int NULL, uses_ansi_nulls bit NULL, data_source_id int, file_format_id int NULL,
            location nvarchar(4000) NULL, reject_type nvarchar(20) NULL, reject_value float NULL,
            reject_sample_value float NULL, distribution_type tinyint NULL, distribution_desc nvarchar(120) NULL,
            sharding_col_id int NULL, remote_schema_name sysname NULL, remote_object_name sysname NULL,
            rejected_row_location nvarchar(4000) NULL, table_options nvarchar(1000) NULL""");

    private EmptyStorageViews() {}

    private static CatalogView<?> indexes(String name, String ownColumns) {
        return KeyViews.INDEXES.emptied(name).fixedColumns(ownColumns);
    }
}
