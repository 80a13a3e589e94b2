package io.lakeport.catalog.checks;

import io.lakeport.catalog.Modules;
import io.lakeport.catalog.Namespace;
import io.lakeport.catalog.security.Access;
import io.lakeport.catalog.security.Principals;
import io.lakeport.catalog.security.Protections;
import io.lakeport.catalog.security.Rights;
import io.lakeport.catalog.state.Check;
import io.lakeport.catalog.state.CheckRun.Source;
import io.lakeport.catalog.state.Entity;
import io.lakeport.catalog.state.Grant;
import io.lakeport.catalog.state.Module;
import io.lakeport.catalog.state.Securable;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * Sums up all in the state that decides what a query gives one caller. While the sum stays the same, they may still see
 * what it gave. It errs towards changing: any grant to them in those databases counts.
 */
public final class RightsDigest {
    private final Access access;
    private final Set<String> facts = new TreeSet<>();

    private RightsDigest(Access access) {
        this.access = access;
    }

    public static String of(Access access, Check check, List<Source> sources) {
        RightsDigest digest = new RightsDigest(access);
        digest.note("caller", Owners.isActive(access, check), access.loginName());
        digest.noteRights(access.onServer());
        Stream.concat(Stream.of(check.database()), sources.stream().map(Source::database))
                .distinct()
                .forEach(database -> digest.noteRights(access.in(database)));
        sources.forEach(digest::noteSource);
        try {
            byte[] text = Entity.key(digest.facts.toArray()).getBytes(StandardCharsets.UTF_8);
            return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(text));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    private void noteRights(Rights rights) {
        String database = rights.principals().database();
        note("user", database, rights.userId(), rights.defaultSchema());
        access.state().all(Grant.class).stream()
                .filter(grant -> grant.denies()
                        && grant.on().database().equals(database)
                        && rights.mayBeMemberOf(grant.grantee()))
                .forEach(grant -> note("presumed", grant.key()));
        if (rights.mayBeMemberOf(Principals.DB_DENYDATAREADER)) {
            note("presumed", database);
        }
        rights.principals().all().stream()
                .filter(principal -> rights.isMemberOf(principal.id()))
                .forEach(principal -> note("member", database, rights.userId(), principal.id(), principal.name()));
        access.state().all(Grant.class).stream()
                .filter(grant -> grant.on().database().equals(database) && rights.isMemberOf(grant.grantee()))
                .forEach(grant -> note("grant", grant.key(), grant.effect()));
    }

    private void noteSource(Source source) {
        Rights rights = access.in(source.database());
        Optional<Module> module = access.catalog()
                .database(source.database())
                .flatMap(database -> new Namespace(database, access.state()).module(source.schema(), source.name()));
        Securable object = module.map(Securable::of).orElse(source.asTable());
        note("owner", object.key(), rights.ownerOf(object));
        Protections protections = new Protections(access.state());
        protections.activeFilter(object).ifPresent(filter -> note("filter", filter));
        protections.masksFor(rights, object).forEach(mask -> note("mask", mask));
        module.ifPresent(found -> {
            note("module", found.id(), found.text(), found.author(), found.shape());
            // An ownership chain can rest on the rights of the module's author.
            Principals users = rights.principals();
            users.byId(found.author())
                    .filter(author -> author.id() != Principals.DBO)
                    .ifPresent(author -> noteRights(new Rights(users, List.of(author))));
            if (Modules.options(found).executeAs() != null) {
                int user = found.bindings().executeAs() == 0
                        ? rights.ownerOf(object)
                        : found.bindings().executeAs();
                noteRights(new Rights(users, users.byId(user).stream().toList()));
            }
        });
    }

    private void note(Object... parts) {
        facts.add(Entity.key(parts));
    }
}
