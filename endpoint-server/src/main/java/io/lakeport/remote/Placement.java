package io.lakeport.remote;

import io.lakeport.plan.node.Leaf;
import io.lakeport.plan.node.RowSource;
import java.util.Optional;

/** Which leaves of a plan a source can read, and which queries it is to be sent. */
public interface Placement {
    /** A linked table can only be read at its source. */
    Placement LINKS = new Placement() {
        @Override
        public Optional<RemoteQuery> scan(Leaf leaf, String alias) {
            return leaf.source() instanceof RowSource.Remote remote
                            && remote.scan() instanceof RemoteQuery query
                            && query.tail().isEmpty()
                    ? Optional.of(query)
                    : Optional.empty();
        }

        @Override
        public boolean sends(RemoteQuery query) {
            return true;
        }
    };

    /** @param alias a name that no other table of the query has */
    Optional<RemoteQuery> scan(Leaf leaf, String alias);

    boolean sends(RemoteQuery query);
}
