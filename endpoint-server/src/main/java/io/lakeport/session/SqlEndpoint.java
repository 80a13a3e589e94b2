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
import io.lakeport.session.api.Ticket;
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
import java.util.function.BooleanSupplier;
import java.util.function.Function;

/** Turns a request to sign in into a session. */
public final class SqlEndpoint implements Endpoint, Ticket.Office {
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
        return audited(login, ticket -> ticket.open(login.database()), Session::database);
    }

    @Override
    public Ticket signIn(Login login) {
        return audited(login, ticket -> ticket, ticket -> "");
    }

    /** Finds out who the client is, takes the next step for them, and logs how it went. */
    private <T> T audited(Login login, Function<Ticket, T> step, Function<T, String> database) {
        String name = "";
        String subject = "";
        try {
            services.store().refreshed();
            Caller caller;
            Instant validUntil;
            BooleanSupplier isUnchanged = () -> true;
            if (login.credentials() instanceof Login.Password given) {
                Optional<Principal> found = authenticator.withPassword(given.user(), login.database());
                // A name that is not known may be a password in the wrong box, and stays out of the log.
                name = found.map(Principal::name).orElse("");
                isUnchanged = hasPassword(given.user(), login.database(), found.map(Principal::credential));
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
            name = access(caller).loginName();
            SessionInfo.Client client = new SessionInfo.Client(
                    login.address(), login.host(), login.application(), login.encrypted(), login.driver());
            T result = step.apply(new SignedIn(this, name, caller, validUntil, isUnchanged, client));
            audit(Action.LOGIN, name, login, database.apply(result), login.application() + subject);
            return result;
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

    private BooleanSupplier hasPassword(String user, String database, Optional<String> hash) {
        return () -> authenticator
                .withPassword(user, database)
                .map(Principal::credential)
                .equals(hash);
    }

    private Access access(Caller caller) {
        return new Access(services.catalog(), services.store().current(), caller);
    }

    private record SignedIn(
            SqlEndpoint endpoint,
            String login,
            Caller caller,
            Instant validUntil,
            BooleanSupplier isUnchanged,
            SessionInfo.Client client)
            implements Ticket {
        @Override
        public boolean isValid() {
            endpoint.services.store().refreshed();
            return Instant.now().isBefore(validUntil)
                    && endpoint.access(caller).isValid()
                    && isUnchanged.getAsBoolean();
        }

        @Override
        public Session open(String written) {
            Database database = endpoint.database(written, endpoint.access(caller));
            return endpoint.sessions.open(id -> new SessionState(
                    endpoint.services,
                    new SessionInfo(id, caller, login, client, database.name()),
                    new Identity(caller, login, client.address(), validUntil),
                    database));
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
