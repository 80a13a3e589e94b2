package io.lakeport.catalog.system.views;

import static io.lakeport.tsql.types.TsqlType.INT;
import static io.lakeport.tsql.types.TsqlType.SQL_VARIANT;
import static io.lakeport.tsql.types.TsqlType.SYSNAME;
import static io.lakeport.tsql.types.TsqlType.TINYINT;
import static io.lakeport.tsql.types.TsqlType.nvarchar;

import io.lakeport.catalog.system.CatalogView;
import io.lakeport.tsql.convert.Language;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.TypeKind;
import io.lakeport.tsql.types.Value;
import java.io.File;
import java.util.List;
import java.util.Locale;

/** The views on the server's settings, endpoint, language and character sets. */
final class ServerViews {
    private record Setting(int id, String name, int value, int maximum, String description) {}

    private record CharacterSet(int id, String name, String description) {}

    private static final List<Setting> SETTINGS = List.of(
            new Setting(124, "default language", 0, 9999, "default language"),
            new Setting(1127, "two digit year cutoff", 2049, 9999, "two digit year cutoff"),
            new Setting(1562, "clr enabled", 0, 1, "CLR user code execution enabled in the server"),
            new Setting(16384, "Agent XPs", 0, 1, "Enable or disable Agent XPs"),
            new Setting(16386, "Database Mail XPs", 0, 1, "Enable or disable Database Mail XPs"),
            new Setting(16387, "SMO and DMO XPs", 1, 1, "Enable or disable SMO and DMO XPs"),
            new Setting(16390, "xp_cmdshell", 0, 1, "Enable or disable command shell"));

    static final CatalogView<Setting> CONFIGURATIONS = CatalogView.over("sys", "configurations", catalog -> SETTINGS)
            .column("configuration_id", INT, Setting::id)
            .column("name", nvarchar(35), Setting::name)
            .nullableColumn("value", SQL_VARIANT, setting -> Value.ofInt(setting.value()))
            .nullableColumn("minimum", SQL_VARIANT, setting -> Value.ofInt(0))
            .nullableColumn("maximum", SQL_VARIANT, setting -> Value.ofInt(setting.maximum()))
            .nullableColumn("value_in_use", SQL_VARIANT, setting -> Value.ofInt(setting.value()))
            .column("description", nvarchar(255), Setting::description)
            .fixedColumns("is_dynamic bit, is_advanced bit");

    static final CatalogView<String> ENDPOINTS = one("endpoints", "TSQL Default TCP")
            .column("name", SYSNAME, name -> name)
            .fixedColumns("""
                    endpoint_id int = 4, principal_id int NULL = 1, protocol tinyint = 2,
                    protocol_desc nvarchar(60) NULL = TCP, type tinyint = 2, type_desc nvarchar(60) NULL = TSQL,
                    state tinyint NULL = 0, state_desc nvarchar(60) NULL = STARTED, is_admin_endpoint bit""");

    /** Tools take the form of paths from it. It tells nothing else of the host. */
    static final CatalogView<String> HOST = one("dm_os_host_info", File.separatorChar == '/' ? "Linux" : "Windows")
            .column("host_platform", nvarchar(256), platform -> platform)
            .column("host_distribution", nvarchar(256), platform -> "")
            .column("host_release", nvarchar(256), platform -> "")
            .column("host_service_pack_level", nvarchar(256), platform -> "")
            .fixedColumns("host_sku int NULL, os_language_version int");

    static final CatalogView<Language> LANGUAGES = CatalogView.over("sys", "syslanguages", catalog -> Language.ALL)
            .column("langid", TsqlType.SMALLINT, Language::id)
            .column(
                    "dateformat",
                    TsqlType.sized(TypeKind.NCHAR, 3),
                    language -> language.dateOrder().name().toLowerCase(Locale.ROOT))
            .column("datefirst", TINYINT, Language::dateFirst)
            .fixedColumns("upgrade int NULL = 0")
            .column("name", SYSNAME, Language::name)
            .column("alias", SYSNAME, Language::alias)
            .nullableColumn("months", nvarchar(372), language -> String.join(",", language.months()))
            .nullableColumn("shortmonths", nvarchar(132), language -> String.join(",", language.shortMonths()))
            .nullableColumn("days", nvarchar(217), language -> String.join(",", language.days()))
            .column("lcid", TsqlType.INT, Language::lcid)
            .fixedColumns("msglangid smallint = 1033");

    /** ODBC's wizard looks up the database's {@code SqlCharSet} here. */
    static final CatalogView<CharacterSet> CHARACTER_SETS = CatalogView.over(
                    "sys", "syscharsets", catalog -> List.of(new CharacterSet(1, "iso_1", "ISO 8859-1")))
            .fixedColumns("type smallint = 1001")
            .column("id", TINYINT, CharacterSet::id)
            .fixedColumns("csid tinyint, status smallint NULL = 0")
            .column("name", SYSNAME, CharacterSet::name)
            .nullableColumn("description", nvarchar(255), CharacterSet::description)
            .fixedColumns("binarydefinition varbinary(6000) NULL, definition varbinary(max) NULL");

    private ServerViews() {}

    private static CatalogView<String> one(String name, String row) {
        return CatalogView.over("sys", name, catalog -> List.of(row));
    }
}
