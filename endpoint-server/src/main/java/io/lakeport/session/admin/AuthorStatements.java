package io.lakeport.session.admin;

import io.lakeport.catalog.Namespace;
import io.lakeport.catalog.security.ExecutionContext;
import io.lakeport.catalog.security.Permission;
import io.lakeport.catalog.state.Module;
import io.lakeport.catalog.state.Schema;
import io.lakeport.tsql.error.server.AccessError;
import io.lakeport.tsql.syntax.tree.Name;

/** Gives back the limits that a module or a schema has from whoever made it, after a script has made it anew. */
public record AuthorStatements(Editor editor) {
    /** {@code sp_set_author}. Without a user, the module reads only what its caller may.
     *
     * @param self whom its {@code EXECUTE AS SELF} means, unless empty
     */
    public void setAuthor(Name name, String user, String self) {
        editor.change("sp_set_author " + name + " to " + user, edit -> {
            edit.rights().require(Permission.CONTROL);
            edit.checkLocal(name, "sp_set_author");
            Module module = edit.names()
                    .module(name, edit.rights().defaultSchema())
                    .orElseThrow(() -> AccessError.CANNOT_FIND.with("find", "object", name));
            // An id that nobody has is what a dropped author leaves, too.
            int author = user.isEmpty() ? edit.draft().newId() : edit.user(user).id();
            Module restored = module.shaped(module.shape(), author);
            if (!self.isEmpty()) {
                restored = restored.executingAs(edit.user(self).id());
                ExecutionContext.checkDefiner(edit.access(), restored);
            }
            edit.draft().put(restored);
        });
    }

    /** {@code sp_limit_schema}: the rights on the schema do not reach Delta tables. */
    public void limitSchema(String written) {
        editor.change("sp_limit_schema " + written, edit -> {
            edit.rights().require(Permission.CONTROL);
            String schema = edit.names()
                    .schema(written)
                    .filter(name -> !name.equals(Namespace.DEFAULT_SCHEMA))
                    .orElseThrow(() -> AccessError.CANNOT_FIND.with("find", "schema", written));
            edit.draft().put(new Schema(edit.database().name(), schema, false));
        });
    }
}
