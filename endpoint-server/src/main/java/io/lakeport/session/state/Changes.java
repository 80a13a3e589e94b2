package io.lakeport.session.state;

import io.lakeport.catalog.state.Draft;
import io.lakeport.catalog.state.State;
import io.lakeport.catalog.state.store.AuditEvent;
import io.lakeport.catalog.state.store.StateStore;
import io.lakeport.tsql.error.CompareError;
import io.lakeport.tsql.error.DefinitionError;
import io.lakeport.tsql.error.SqlException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A session's changes to definitions and rights. A transaction holds no lock: it keeps its changes as steps, and takes
 * them again over whatever others commit. So an idle one blocks nobody, and a REVOKE reaches into it at once.
 */
public final class Changes implements Transaction.Participant {
    /** A step with its event, and its entities in the draft. The statement counts its own syntax. */
    private static final int BYTES_PER_STEP = 4096;

    private record Step(Consumer<Draft> change, AuditEvent event) {}

    /** What keeps a script that {@code lakeport deploy} runs from committing by itself. */
    public enum Hold {
        NONE,
        DEPLOYMENT,
        /** Never ends. */
        REHEARSAL
    }

    private Hold hold = Hold.NONE;
    private boolean isRefusing;
    private final StateStore store;
    private final Transaction transaction;
    private final List<Step> steps = new ArrayList<>();
    private @Nullable State base;
    private State result = State.EMPTY;
    private @Nullable SqlException conflict;

    public Changes(StateStore store, Transaction transaction) {
        this.store = store;
        this.transaction = transaction;
    }

    /** The newest state, with this session's changes on top. */
    @SuppressWarnings("ReferenceEquality") // Each commit makes a new state.
    public State state() {
        State current = store.current();
        if (steps.isEmpty()) {
            return current;
        } else if (base != current) {
            base = current;
            try {
                Draft draft = new Draft(current);
                replay(draft);
                result = draft.state();
            } catch (SqlException e) {
                conflict = e;
            }
        }
        return conflict == null ? result : current;
    }

    public void hold(Hold next) {
        if (!isRehearsal()) {
            hold = next;
        }
    }

    /** Does work that may neither change nor commit anything. */
    void refusing(Runnable work) {
        boolean before = isRefusing;
        isRefusing = true;
        try {
            work.run();
        } finally {
            isRefusing = before;
        }
    }

    private void checkNotRefusing() {
        if (isRefusing) {
            throw CompareError.CHANGES.with();
        }
    }

    public boolean isHeld() {
        return hold != Hold.NONE;
    }

    public boolean isRehearsal() {
        return hold == Hold.REHEARSAL;
    }

    private void checkNotHeld() {
        if (isHeld()) {
            throw DefinitionError.DEPLOYMENT_ENDED.with();
        }
    }

    public void apply(Consumer<Draft> change, AuditEvent event) {
        checkNotRefusing();
        if (!transaction.isOpen()) {
            checkNotHeld();
            store.commit(change, List.of(event));
            return;
        }
        Draft draft = new Draft(state());
        checkNoConflict();
        change.accept(draft);
        transaction.hold(BYTES_PER_STEP);
        transaction.enlist(this);
        result = draft.state();
        steps.add(new Step(change, event));
    }

    @Override
    public void commit() {
        checkNotRefusing();
        checkNotHeld();
        checkNoConflict();
        store.commit(this::replay, steps.stream().map(Step::event).toList());
        rollBack();
    }

    @Override
    public void rollBack() {
        // The rest of a script is no deployment of it.
        hold = isHeld() ? Hold.REHEARSAL : hold;
        keepFirst(0);
    }

    @Override
    public Runnable savepoint() {
        int count = steps.size();
        return () -> keepFirst(count);
    }

    private void keepFirst(int count) {
        steps.subList(count, steps.size()).clear();
        base = null;
        result = State.EMPTY;
        conflict = null;
    }

    private void replay(Draft draft) {
        try {
            steps.forEach(step -> step.change().accept(draft));
        } catch (SqlException e) {
            throw DefinitionError.CONFLICT.with(e.getMessage());
        }
    }

    private void checkNoConflict() {
        if (conflict != null) {
            throw conflict;
        }
    }
}
