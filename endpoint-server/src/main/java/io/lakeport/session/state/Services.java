package io.lakeport.session.state;

import io.lakeport.background.Supervisor;
import io.lakeport.catalog.Catalog;
import io.lakeport.catalog.activity.Activity;
import io.lakeport.catalog.security.Passwords;
import io.lakeport.catalog.state.store.AuditLog;
import io.lakeport.catalog.state.store.StateStore;
import io.lakeport.config.Configuration;
import io.lakeport.execution.QueryPipeline;
import io.lakeport.execution.duckdb.ScratchStore;
import io.lakeport.session.checks.Checks;
import io.lakeport.tsql.memory.HeapBudget;

/** What all sessions share. */
public record Services(
        Configuration configuration,
        Catalog catalog,
        QueryPipeline pipeline,
        ScratchStore scratch,
        GlobalTables globalTables,
        Activity activity,
        StateStore store,
        AuditLog audit,
        Checks checks,
        Passwords passwords,
        HeapBudget heap,
        Supervisor supervisor) {}
