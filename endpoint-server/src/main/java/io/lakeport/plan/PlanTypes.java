package io.lakeport.plan;

import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.TypeKind;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeImpl;
import org.apache.calcite.rel.type.RelDataTypeSystem;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.sql.type.SqlTypeFactoryImpl;
import org.apache.calcite.sql.type.SqlTypeMappingRule;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/**
 * Gives Calcite T-SQL's types as opaque ones, so that none of its own rules for precision, padding or character sets
 * can apply. All are nullable here; the binder knows better, for the columns of a result.
 */
public final class PlanTypes extends SqlTypeFactoryImpl {
    private static final PlanTypes FACTORY = new PlanTypes();
    public static final RexBuilder REX = new RexBuilder(FACTORY);

    /** Calcite finds a type by its text, which takes longer than the rest of binding a constant. Threads may race for a slot. */
    private static final @Nullable Known[] RECENT = new Known[509];

    private record Known(TsqlType type, RelDataType opaque) {}

    private PlanTypes() {
        super(RelDataTypeSystem.DEFAULT);
    }

    public static RelDataType of(TsqlType type) {
        int slot = Math.floorMod(
                type.kind().hashCode()
                        + 31 * (type.length() + 31 * type.precision() + type.scale())
                        + type.strength().hashCode(),
                RECENT.length);
        Known known = RECENT[slot];
        if (known == null || !known.type().equals(type)) {
            known = new Known(type, FACTORY.canonize(new Opaque(type)));
            RECENT[slot] = known;
        }
        return known.opaque();
    }

    public static RelDataType row(List<TsqlType> types) {
        return FACTORY.createStructType(
                types.stream().map(PlanTypes::of).toList(),
                IntStream.range(0, types.size()).mapToObj(i -> "c" + i).toList());
    }

    public static TsqlType tsql(RelDataType type) {
        // The only types that Calcite derives itself are those of conditions.
        return type instanceof Opaque opaque ? opaque.type : TsqlType.BIT;
    }

    public static List<TsqlType> columns(RelDataType row) {
        return row.getFieldList().stream().map(field -> tsql(field.getType())).toList();
    }

    /** The binder has converted the branches of a union to one type already. */
    @Override
    public RelDataType leastRestrictive(List<RelDataType> types, SqlTypeMappingRule rule) {
        return types.get(0);
    }

    private static final class Opaque extends RelDataTypeImpl {
        private final TsqlType type;

        Opaque(TsqlType type) {
            super(null);
            this.type = type;
            computeDigest();
        }

        @Override
        protected void generateTypeString(StringBuilder text, boolean withDetail) {
            text.append(type.is(TypeKind.NULL) ? "null" : type);
            if (withDetail && type.isString()) {
                text.append(' ').append(type.collation().name()).append(' ').append(type.strength());
            }
        }

        @Override
        public boolean isNullable() {
            return true;
        }

        @Override
        public SqlTypeName getSqlTypeName() {
            return type.is(TypeKind.BIT) ? SqlTypeName.BOOLEAN : SqlTypeName.OTHER;
        }
    }
}
