package io.lakeport.catalog.system.views;

import static io.lakeport.catalog.system.views.ObjectViews.DESCRIPTION;
import static io.lakeport.tsql.types.TsqlType.BIT;
import static io.lakeport.tsql.types.TsqlType.DATETIME;
import static io.lakeport.tsql.types.TsqlType.INT;
import static io.lakeport.tsql.types.TsqlType.NVARCHAR_MAX;
import static io.lakeport.tsql.types.TsqlType.SYSNAME;
import static io.lakeport.tsql.types.TsqlType.TINYINT;

import io.lakeport.catalog.Modules;
import io.lakeport.catalog.security.Permission;
import io.lakeport.catalog.security.Principals;
import io.lakeport.catalog.security.Rights;
import io.lakeport.catalog.state.Grant;
import io.lakeport.catalog.state.Module;
import io.lakeport.catalog.state.Policy;
import io.lakeport.catalog.state.Principal;
import io.lakeport.catalog.state.Securable;
import io.lakeport.catalog.state.store.AuditEvent;
import io.lakeport.catalog.system.CatalogView;
import io.lakeport.catalog.system.SchemaObject;
import io.lakeport.catalog.system.SchemaObject.ObjectType;
import io.lakeport.catalog.system.VisibleCatalog;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.TypeKind;
import java.nio.ByteBuffer;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The views of {@code sys} on principals, rights, security predicates and the audit log. None has a password's hash. */
public final class SecurityViews {
    private static final TsqlType LETTER = TsqlType.sized(TypeKind.CHAR, 1);
    public static final TsqlType SID = TsqlType.varbinary(85);

    /** SQL Server's code for each permission that it has too. */
    private static final Map<String, String> CODES = Stream.of("""
                    CONTROL=CL ALTER=AL VIEW_DEFINITION=VW SELECT=SL EXECUTE=EX REFERENCES=RF UNMASK=UMSK INSERT=IN
                    UPDATE=UP DELETE=DL IMPERSONATE=IM CONNECT=CO CREATE_SCHEMA=CRSM CREATE_TABLE=CRTB CREATE_VIEW=CRVW
                    CREATE_FUNCTION=CRFN CREATE_PROCEDURE=CRPR CREATE_ROLE=CRRL ALTER_ANY_SCHEMA=ALSM
                    ALTER_ANY_USER=ALUS ALTER_ANY_ROLE=ALRL ALTER_ANY_SECURITY_POLICY=ALSP ALTER_ANY_MASK=AAMK
                    SHOWPLAN=SPLN VIEW_DATABASE_STATE=VWDS ADMINISTER_DATABASE_BULK_OPERATIONS=DABO""".split("\\s+", -1))
            .map(pair -> pair.split("=", -1))
            .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));

    private record Member(int role, int member) {}

    private record Predicate(Policy policy, Policy.Filter filter) {}

    static final CatalogView<Principal> DATABASE_PRINCIPALS = CatalogView.over(
                    "sys", "database_principals", SecurityViews::users)
            .column("name", SYSNAME, Principal::name)
            .column("principal_id", INT, Principal::id)
            .with(SecurityViews::typeColumns)
            .nullableColumn(
                    "default_schema_name",
                    SYSNAME,
                    user -> user.isRole() ? null : user.home().isEmpty() ? "dbo" : user.home())
            .with(SecurityViews::dateColumns)
            .computedColumn(
                    "owning_principal_id",
                    INT,
                    (catalog, user) -> user.isRole() ? catalog.rights().ownerOf(Securable.of(user)) : null)
            .nullableColumn("sid", SID, SecurityViews::userSid)
            .column("is_fixed_role", BIT, SecurityViews::isFixedRole)
            .column("authentication_type", INT, user -> Authentication.of(user).number)
            .nullableColumn(
                    "authentication_type_desc",
                    DESCRIPTION,
                    user -> Authentication.of(user).name())
            .fixedColumns("""
                    default_language_name sysname NULL, default_language_lcid int NULL,
                    allow_encrypted_value_modifications bit, tenant_id uniqueidentifier NULL""");

    static final CatalogView<Principal> SERVER_PRINCIPALS = logins("server_principals", SecurityViews::logins)
            .nullableColumn("owning_principal_id", INT, login -> login.isRole() ? Principals.SA : null)
            .column("is_fixed_role", BIT, SecurityViews::isFixedRole)
            .nullColumn("tenant_id", TsqlType.UNIQUEIDENTIFIER);

    static final CatalogView<Principal> SQL_LOGINS = logins(
                    "sql_logins",
                    catalog -> logins(catalog).stream()
                            .filter(login -> login.type() == Principal.Type.PASSWORD)
                            .toList())
            .fixedColumns(
                    "is_policy_checked bit NULL, is_expiration_checked bit NULL = 0, password_hash varbinary(256) NULL");

    static final CatalogView<Member> DATABASE_ROLE_MEMBERS = members("database_role_members", SecurityViews::users);
    static final CatalogView<Member> SERVER_ROLE_MEMBERS = members("server_role_members", SecurityViews::logins);

    static final CatalogView<Grant> DATABASE_PERMISSIONS = CatalogView.over(
                    "sys", "database_permissions", SecurityViews::grants)
            .column("class", TINYINT, grant -> SecurableClass.of(grant.on()).number)
            .nullableColumn(
                    "class_desc",
                    DESCRIPTION,
                    grant -> SecurableClass.of(grant.on()).name())
            .computedColumn("major_id", INT, SecurityViews::majorId)
            .computedColumn("minor_id", INT, SecurityViews::minorId)
            .column("grantee_principal_id", INT, Grant::grantee)
            .column("grantor_principal_id", INT, Grant::grantor)
            .column(
                    "type",
                    TsqlType.sized(TypeKind.CHAR, 4),
                    grant -> String.format("%-4s", CODES.getOrDefault(grant.permission(), "")))
            .nullableColumn(
                    "permission_name",
                    SYSNAME,
                    grant -> Permission.valueOf(grant.permission()).sqlName())
            .column("state", LETTER, grant -> grant.denies() ? "D" : grant.effect() == Grant.Effect.GRANT ? "G" : "W")
            .nullableColumn("state_desc", DESCRIPTION, grant -> grant.effect().name());

    static final CatalogView<SchemaObject> SECURITY_POLICIES = ObjectViews.objects(
                    "security_policies", ObjectType.SECURITY_POLICY)
            .computedColumn(
                    "is_enabled",
                    BIT,
                    (catalog, object) -> policy(catalog, object).enabled())
            .fixedColumns("is_not_for_replication bit, uses_database_collation bit NULL = 0")
            .computedColumn(
                    "is_schema_bound",
                    BIT,
                    (catalog, object) -> policy(catalog, object).schemaBound());

    static final CatalogView<Predicate> SECURITY_PREDICATES = CatalogView.over(
                    "sys", "security_predicates", SecurityViews::predicates)
            .column("object_id", INT, row -> row.policy().id())
            .column("security_predicate_id", INT, row -> row.policy().filters().indexOf(row.filter()) + 1)
            .computedColumn(
                    "target_object_id",
                    INT,
                    (catalog, row) -> catalog.object(row.filter().table())
                            .map(SchemaObject::id)
                            .orElse(0))
            .computedColumn("predicate_definition", NVARCHAR_MAX, SecurityViews::definition)
            .nullableColumn("predicate_type", INT, row -> 0)
            .nullableColumn("predicate_type_desc", DESCRIPTION, row -> "FILTER")
            .nullColumn("operation", INT)
            .nullColumn("operation_desc", DESCRIPTION);

    static final CatalogView<AuditEvent> AUDIT_LOG = CatalogView.<AuditEvent>over(
                    "sys",
                    "audit_log",
                    catalog -> catalog.access().isSysadmin() ? catalog.audit().newest() : List.of())
            .column("event_time", TsqlType.datetime2(3), event -> LocalDateTime.ofInstant(event.time(), ZoneOffset.UTC))
            .column("action", TsqlType.varchar(20), event -> event.action().name())
            .column("login_name", NVARCHAR_MAX, AuditEvent::login)
            .column("acting_as", NVARCHAR_MAX, AuditEvent::actingAs)
            .column("client_address", SYSNAME, AuditEvent::address)
            .column("database_name", SYSNAME, AuditEvent::database)
            .column("detail", NVARCHAR_MAX, AuditEvent::detail);

    private enum Authentication {
        NONE(0),
        INSTANCE(1),
        DATABASE(2),
        EXTERNAL(4);

        private final int number;

        Authentication(int number) {
            this.number = number;
        }

        static Authentication of(Principal user) {
            return switch (user.type()) {
                case ROLE -> NONE;
                case MAPPED -> user.login() != 0 || user.id() == Principals.DBO ? INSTANCE : NONE;
                case PASSWORD -> DATABASE;
                case EXTERNAL, EXTERNAL_GROUP -> EXTERNAL;
            };
        }
    }

    private enum SecurableClass {
        DATABASE(0),
        OBJECT_OR_COLUMN(1),
        SCHEMA(3),
        DATABASE_PRINCIPAL(4);

        private final int number;

        SecurableClass(int number) {
            this.number = number;
        }

        static SecurableClass of(Securable securable) {
            return switch (securable.kind()) {
                case SERVER, DATABASE -> DATABASE;
                case TABLE, MODULE -> OBJECT_OR_COLUMN;
                case SCHEMA -> SCHEMA;
                case PRINCIPAL -> DATABASE_PRINCIPAL;
            };
        }
    }

    private SecurityViews() {}

    /** The fixed principals, the caller's own, and those that the caller has a permission on. */
    public static List<Principal> users(VisibleCatalog catalog) {
        Rights rights = catalog.rights();
        return rights.principals().all().stream()
                .filter(user -> shows(rights, user))
                .toList();
    }

    static boolean shows(Rights rights, Principal user) {
        return Principals.isFixed(user)
                || rights.isMemberOf(user.id())
                || rights.has(user.isRole() ? Permission.ALTER_ANY_ROLE : Permission.ALTER_ANY_USER)
                || rights.sees(Securable.of(user));
    }

    static boolean shows(VisibleCatalog catalog, Grant grant) {
        Rights rights = catalog.rights();
        return rights.isMemberOf(grant.grantee()) || rights.has(Permission.CONTROL, grant.on());
    }

    public static List<Principal> logins(VisibleCatalog catalog) {
        Rights rights = catalog.access().onServer();
        return rights.principals().all().stream()
                .filter(login ->
                        Principals.isFixed(login) || rights.isMemberOf(login.id()) || rights.sees(Securable.of(login)))
                .toList();
    }

    /** A user shares the id of its login, which is how scripts pair the two. */
    public static byte[] sid(Principal principal) {
        int id = principal.login() == 0 ? principal.id() : principal.login();
        return id == Principals.SA
                ? new byte[] {1}
                : ByteBuffer.allocate(16).putInt(12, id).array();
    }

    static @Nullable String defaultDatabase(Principal login) {
        return login.isRole() || login.home().isEmpty() ? null : login.home();
    }

    /** The fixed users other than {@code dbo} have no login. */
    static byte @Nullable [] userSid(Principal user) {
        if (user.isRole() || !Principals.isFixed(user) || user.id() == Principals.DBO) {
            return sid(user);
        }
        return user.id() == Principals.GUEST ? new byte[1] : null;
    }

    private static CatalogView<Principal> logins(String name, Function<VisibleCatalog, List<Principal>> source) {
        return CatalogView.over("sys", name, source)
                .column("name", SYSNAME, Principal::name)
                .column("principal_id", INT, Principal::id)
                .nullableColumn("sid", SID, SecurityViews::sid)
                .with(SecurityViews::typeColumns)
                .nullableColumn("is_disabled", BIT, Principal::disabled)
                .with(SecurityViews::dateColumns)
                .nullableColumn("default_database_name", SYSNAME, SecurityViews::defaultDatabase)
                .fixedColumns("default_language_name sysname NULL = us_english, credential_id int NULL");
    }

    private static CatalogView<Principal> typeColumns(CatalogView<Principal> view) {
        return view.column("type", LETTER, SecurityViews::typeCode)
                .nullableColumn("type_desc", DESCRIPTION, SecurityViews::typeName);
    }

    private static CatalogView<Principal> dateColumns(CatalogView<Principal> view) {
        return view.column("create_date", DATETIME, principal -> SchemaObject.moment(principal.created()))
                .column("modify_date", DATETIME, principal -> SchemaObject.moment(principal.created()));
    }

    private static boolean isFixedRole(Principal role) {
        return role.isRole() && Principals.isFixed(role) && !role.name().equals("public");
    }

    private static CatalogView<Member> members(String name, Function<VisibleCatalog, List<Principal>> source) {
        return CatalogView.over(
                        "sys",
                        name,
                        catalog -> source.apply(catalog).stream()
                                .flatMap(member -> member.roles().stream().map(role -> new Member(role, member.id())))
                                .toList())
                .column("role_principal_id", INT, Member::role)
                .column("member_principal_id", INT, Member::member);
    }

    private static String typeCode(Principal principal) {
        return switch (principal.type()) {
            case PASSWORD, MAPPED -> "S";
            case EXTERNAL -> "E";
            case EXTERNAL_GROUP -> "X";
            case ROLE -> "R";
        };
    }

    private static String typeName(Principal principal) {
        boolean isLogin = principal.database().equals(Principals.SERVER);
        return switch (principal.type()) {
            case PASSWORD, MAPPED -> isLogin ? "SQL_LOGIN" : "SQL_USER";
            case EXTERNAL -> isLogin ? "EXTERNAL_LOGIN" : "EXTERNAL_USER";
            case EXTERNAL_GROUP -> "EXTERNAL_GROUP";
            case ROLE -> isLogin ? "SERVER_ROLE" : "DATABASE_ROLE";
        };
    }

    private static List<Grant> grants(VisibleCatalog catalog) {
        return catalog.access().state().all(Grant.class).stream()
                .filter(grant -> grant.on().database().equals(catalog.database().name()))
                .filter(grant -> shows(catalog, grant))
                .toList();
    }

    /** 0 for an object that is away, or hidden from the caller. */
    private static Object majorId(VisibleCatalog catalog, Grant grant) {
        Securable on = grant.on();
        return switch (on.kind()) {
            case SERVER, DATABASE -> 0;
            case SCHEMA -> catalog.schemaIds().getOrDefault(on.schema(), 0);
            case TABLE -> catalog.object(on).map(SchemaObject::id).orElse(0);
            case MODULE, PRINCIPAL -> on.id();
        };
    }

    private static Object minorId(VisibleCatalog catalog, Grant grant) {
        return !grant.isOnColumn()
                ? 0
                : catalog.object(grant.on()).map(catalog::columns).orElse(List.of()).stream()
                        .findFirst()
                        .map(row -> row.all().positionOf(grant.column()).orElse(-1) + 1)
                        .orElse(0);
    }

    private static Policy policy(VisibleCatalog catalog, SchemaObject object) {
        return catalog.access()
                .state()
                .get(Policy.class, Module.key(object.database(), object.schema(), object.name()))
                .orElseThrow();
    }

    private static List<Predicate> predicates(VisibleCatalog catalog) {
        return catalog.objects(ObjectType.SECURITY_POLICY).stream()
                .map(object -> policy(catalog, object))
                .flatMap(policy -> policy.filters().stream().map(filter -> new Predicate(policy, filter)))
                .toList();
    }

    private static @Nullable Object definition(VisibleCatalog catalog, Predicate row) {
        Optional<Module> function =
                Modules.byId(catalog.access().state(), row.filter().function());
        return function.map(found -> "([" + found.schema() + "].[" + found.name() + "]"
                        + row.filter().arguments() + ")")
                .orElse(null);
    }
}
