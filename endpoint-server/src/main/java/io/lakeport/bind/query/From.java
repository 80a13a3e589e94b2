package io.lakeport.bind.query;

import io.lakeport.bind.scope.Range;
import java.util.List;
import org.apache.calcite.rel.RelNode;

/** A bound {@code FROM} clause: the joined rows, and the tables that their columns belong to. */
record From(RelNode plan, List<Range> ranges) {}
