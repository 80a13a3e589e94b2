package io.lakeport.catalog.system.views;

import static io.lakeport.tsql.types.TsqlType.DATETIME;
import static io.lakeport.tsql.types.TsqlType.INT;
import static io.lakeport.tsql.types.TsqlType.SYSNAME;
import static io.lakeport.tsql.types.TsqlType.UNIQUEIDENTIFIER;

import io.lakeport.catalog.Database;
import io.lakeport.catalog.system.CatalogView;
import io.lakeport.catalog.system.SchemaObject;
import io.lakeport.tsql.types.Collation;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** {@code sys.databases}. A database is not marked read-only, because it stores views, procedures and grants. */
final class DatabaseViews {
    static final CatalogView<Map.Entry<String, Integer>> DATABASES = CatalogView.over(
                    "sys",
                    "databases",
                    catalog -> List.copyOf(catalog.databaseIds().entrySet()))
            .column("name", SYSNAME, Map.Entry::getKey)
            .column("database_id", INT, Map.Entry::getValue)
            .fixedColumns("source_database_id int NULL")
            .nullableColumn("owner_sid", SecurityViews.SID, row -> new byte[] {1})
            .column("create_date", DATETIME, row -> SchemaObject.moment(0))
            .fixedColumns("compatibility_level tinyint = 160")
            .computedColumn(
                    "collation_name",
                    SYSNAME,
                    (catalog, row) -> catalog.access()
                            .catalog()
                            .database(row.getKey())
                            .map(Database::collation)
                            .map(Collation::name)
                            .orElse(null))
            .fixedColumns("""
                    user_access tinyint, user_access_desc nvarchar(60) = MULTI_USER, is_read_only bit,
                    is_auto_close_on bit, is_auto_shrink_on bit, state tinyint NULL = 0,
                    state_desc nvarchar(60) NULL = ONLINE, is_in_standby bit, is_cleanly_shutdown bit,
                    is_supplemental_logging_enabled bit, snapshot_isolation_state tinyint = 1,
                    snapshot_isolation_state_desc nvarchar(60) = ON, is_read_committed_snapshot_on bit = 1,
                    recovery_model tinyint = 3, recovery_model_desc nvarchar(60) = SIMPLE, page_verify_option tinyint,
                    page_verify_option_desc nvarchar(60) = NONE, is_auto_create_stats_on bit,
                    is_auto_create_stats_incremental_on bit, is_auto_update_stats_on bit,
                    is_auto_update_stats_async_on bit, is_ansi_null_default_on bit = 1, is_ansi_nulls_on bit = 1,
                    is_ansi_padding_on bit = 1, is_ansi_warnings_on bit = 1, is_arithabort_on bit = 1,
                    is_concat_null_yields_null_on bit = 1, is_numeric_roundabort_on bit,
                    is_quoted_identifier_on bit = 1, is_recursive_triggers_on bit, is_cursor_close_on_commit_on bit,
                    is_local_cursor_default bit, is_fulltext_enabled bit, is_trustworthy_on bit, is_db_chaining_on bit,
                    is_parameterization_forced bit, is_master_key_encrypted_by_server bit, is_query_store_on bit,
                    is_published bit, is_subscribed bit, is_merge_published bit, is_distributor bit,
                    is_sync_with_backup bit""")
            .column("service_broker_guid", UNIQUEIDENTIFIER, row -> new UUID(0, 0))
            .fixedColumns("""
                    is_broker_enabled bit, log_reuse_wait tinyint, log_reuse_wait_desc nvarchar(60) = NOTHING,
                    is_date_correlation_on bit, is_cdc_enabled bit, is_encrypted bit, is_honor_broker_priority_on bit,
                    replica_id uniqueidentifier NULL, group_database_id uniqueidentifier NULL,
                    resource_pool_id int NULL, default_language_lcid smallint NULL, default_language_name sysname NULL,
                    default_fulltext_language_lcid int NULL, default_fulltext_language_name sysname NULL,
                    is_nested_triggers_on bit NULL, is_transform_noise_words_on bit NULL,
                    two_digit_year_cutoff smallint NULL, containment tinyint, containment_desc nvarchar(60) = NONE,
                    target_recovery_time_in_seconds int, delayed_durability int,
                    delayed_durability_desc nvarchar(60) = DISABLED, is_memory_optimized_elevate_to_snapshot_on bit,
                    is_federation_member bit, is_remote_data_archive_enabled bit, is_mixed_page_allocation_on bit,
                    is_temporal_history_retention_enabled bit, catalog_collation_type int,
                    catalog_collation_type_desc nvarchar(60) = DATABASE_DEFAULT, physical_database_name sysname NULL,
                    is_result_set_caching_on bit, is_accelerated_database_recovery_on bit,
                    is_tempdb_spill_to_remote_store bit, is_stale_page_detection_on bit,
                    is_memory_optimized_enabled bit, is_data_retention_enabled bit, is_ledger_on bit,
                    is_change_feed_enabled bit, is_optimized_locking_on bit,
                    is_data_lake_replication_enabled bit, is_event_stream_enabled bit, is_vorder_enabled bit,
                    is_proactive_statistics_refresh_on bit, is_automatic_index_compaction_on bit""");

    private DatabaseViews() {}
}
