package io.lakeport.session.state;

import io.lakeport.activity.Activity;
import io.lakeport.background.Supervisor;
import io.lakeport.catalog.Catalog;
import io.lakeport.checks.Checks;
import io.lakeport.config.Configuration;
import io.lakeport.engine.ScratchStore;
import io.lakeport.execution.QueryPipeline;
import io.lakeport.memory.HeapBudget;
import io.lakeport.security.Passwords;
import io.lakeport.state.store.AuditLog;
import io.lakeport.state.store.StateStore;

/** What all sessions share. */
public record Services(
        Configuration configuration,
        Catalog catalog,
        QueryPipeline pipeline,
        ScratchStore scratch,
        Activity activity,
        StateStore store,
        AuditLog audit,
        Checks checks,
        Passwords passwords,
        HeapBudget heap,
        Supervisor supervisor) {}
