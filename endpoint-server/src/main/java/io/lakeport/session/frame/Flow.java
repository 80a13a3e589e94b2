package io.lakeport.session.frame;

import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.Value;

/** Where a batch goes after a statement. */
public sealed interface Flow {
    Flow NEXT = Simple.NEXT;

    enum Simple implements Flow {
        NEXT,
        BREAK,
        CONTINUE
    }

    record Return(Value value) implements Flow {
        public static final Return NOTHING = new Return(new Value(TsqlType.NULL, null));
    }

    record Jump(String label) implements Flow {}
}
