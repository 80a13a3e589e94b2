package io.lakeport.session;

import io.lakeport.catalog.Catalog;
import io.lakeport.catalog.Database;
import io.lakeport.catalog.activity.SessionInfo;
import io.lakeport.catalog.security.Access;
import io.lakeport.catalog.security.Authenticator;
import io.lakeport.catalog.security.Bearer;
import io.lakeport.catalog.security.Caller;
import io.lakeport.catalog.security.token.TokenVerifier;
import io.lakeport.catalog.state.Principal;
import io.lakeport.catalog.state.store.AuditEvent;
import io.lakeport.catalog.state.store.AuditEvent.Action;
import io.lakeport.session.api.Endpoint;
import io.lakeport.session.api.Login;
import io.lakeport.session.api.Session;
import io.lakeport.session.checks.CheckRunCollector;
import io.lakeport.session.state.Identity;
import io.lakeport.session.state.Services;
import io.lakeport.session.state.SessionState;
import io.lakeport.storage.LakehouseException;
import io.lakeport.tsql.error.BatchError;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.error.server.SignInError;
import java.time.Instant;
import java.util.Optional;

/** Turns a request to sign in into a session. */
public final class SqlEndpoint implements Endpoint {
    private final Services services;
    private final Authenticator authenticator;
    private final Optional<TokenVerifier> tokens;
    private final Sessions sessions;

    public SqlEndpoint(Services services, Authenticator authenticator, Optional<TokenVerifier> tokens) {
        this.tokens = tokens;
        this.services = services;
        this.authenticator = authenticator;
        sessions = new Sessions(services.configuration().limits(), services.supervisor());
        services.store().onCommit(sessions::endInvalid);
    }

    @Override
    public Session open(Login login) {
        String name = "";
        String subject = "";
        try {
            services.store().refreshed();
            Caller caller;
            Instant validUntil;
            if (login.credentials() instanceof Login.Password given) {
                // A name that is not known may be a password in the wrong box, and stays out of the log.
                name = authenticator
                        .withPassword(given.user(), login.database())
                        .map(Principal::name)
                        .orElse("");
                caller = authenticator.byPassword(given.user(), given.password(), login.database(), login.address());
                validUntil = Instant.MAX;
            } else {
                Bearer bearer = tokens.orElseThrow(SignInError.NO_ISSUER::with)
                        .verify(((Login.AccessToken) login.credentials()).token());
                name = bearer.caller().name();
                subject = " (token subject " + bearer.caller().subject() + ")";
                validUntil = bearer.validUntil();
                caller = authenticator.byToken(bearer);
                services.checks().noteSignIn(bearer.caller());
            }
            Access access = new Access(services.catalog(), services.store().current(), caller);
            name = access.loginName();
            Database database = database(login.database(), access);
            SessionInfo.Client client =
                    new SessionInfo.Client(login.address(), login.host(), login.application(), login.encrypted());
            Session session = sessions.open(id -> new SessionState(
                    services,
                    new SessionInfo(id, caller, access.loginName(), client, database.name()),
                    new Identity(caller, access.loginName(), login.address(), validUntil),
                    database));
            audit(Action.LOGIN, name, login, database.name(), login.application() + subject);
            return session;
        } catch (SqlException refusal) {
            // The message of a password's refusal repeats the name as it was typed.
            String reason = login.credentials() instanceof Login.Password ? "" : ": " + refusal.getMessage();
            audit(Action.LOGIN_FAILED, name, login, "", "error " + refusal.number() + reason + subject);
            throw refusal;
        } catch (LakehouseException workspaceIsAway) {
            // The cause names the store, and the client may not have proved who it is yet.
            audit(Action.LOGIN_FAILED, name, login, "", workspaceIsAway.reason());
            throw BatchError.CANNOT_OPEN_DATABASE.with(login.database());
        }
    }

    /** Refuses new sessions and requests, and returns when those that are running have ended or been stopped. */
    public void drain() {
        services.checks().startNoMore();
        sessions.drain();
    }

    public Sessions sessions() {
        return sessions;
    }

    public Services services() {
        return services;
    }

    public Session openForCheck(Access owner, Database database, CheckRunCollector collector) {
        SessionInfo.Client client = new SessionInfo.Client("", "", "Lakeport check", false);
        return sessions.open(id -> new SessionState(
                        services,
                        new SessionInfo(id, owner.caller(), owner.loginName(), client, database.name()),
                        new Identity(owner.caller(), owner.loginName(), ""),
                        database)
                .reportingTo(collector));
    }

    /** The one that the client names; else the login's default; else the first that it may enter. */
    private Database database(String written, Access access) {
        Catalog catalog = services.catalog();
        if (!written.isEmpty()) {
            return catalog.database(written)
                    .filter(access::mayEnter)
                    .orElseThrow(() -> access.explained(BatchError.CANNOT_OPEN_DATABASE.with(written)));
        }
        Optional<Database> home = access.onServer()
                .principal()
                .map(Principal::home)
                .filter(name -> !name.isEmpty())
                .flatMap(catalog::database);
        return home.filter(access::mayEnter)
                .or(() -> catalog.databases().stream().filter(access::mayEnter).findFirst())
                .orElse(Database.MASTER);
    }

    private void audit(Action action, String name, Login login, String database, String detail) {
        services.audit().record(new AuditEvent(Instant.now(), action, name, "", login.address(), database, detail));
    }
}
