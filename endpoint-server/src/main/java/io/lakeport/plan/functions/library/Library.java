package io.lakeport.plan.functions.library;

import io.lakeport.plan.functions.BuiltIns;
import io.lakeport.plan.functions.library.binary.Base64Functions;
import io.lakeport.plan.functions.library.binary.ByteFunctions;
import io.lakeport.plan.functions.library.binary.ChecksumFunctions;
import io.lakeport.plan.functions.library.binary.VariantFunctions;
import io.lakeport.plan.functions.library.culture.FormatFunctions;
import io.lakeport.plan.functions.library.date.DateArithmeticFunctions;
import io.lakeport.plan.functions.library.date.DateConstructionFunctions;
import io.lakeport.plan.functions.library.date.DatePartFunctions;
import io.lakeport.plan.functions.library.date.DateTruncationFunctions;
import io.lakeport.plan.functions.library.date.TimeZoneFunctions;
import io.lakeport.plan.functions.library.json.JsonAggregates;
import io.lakeport.plan.functions.library.json.JsonFunctions;
import io.lakeport.plan.functions.library.math.BitFunctions;
import io.lakeport.plan.functions.library.math.FloatFunctions;
import io.lakeport.plan.functions.library.math.RandomFunctions;
import io.lakeport.plan.functions.library.math.RoundingFunctions;
import io.lakeport.plan.functions.library.regexp.RegexpFunctions;
import io.lakeport.plan.functions.library.regexp.RegexpTableFunctions;
import io.lakeport.plan.functions.library.text.BuildingFunctions;
import io.lakeport.plan.functions.library.text.CharacterFunctions;
import io.lakeport.plan.functions.library.text.FuzzyFunctions;
import io.lakeport.plan.functions.library.text.NameFunctions;
import io.lakeport.plan.functions.library.text.NumberTextFunctions;
import io.lakeport.plan.functions.library.text.SearchFunctions;
import io.lakeport.plan.functions.library.text.SliceFunctions;
import io.lakeport.plan.functions.library.text.SplitFunctions;
import java.util.List;

/** The families of built-in functions. */
public final class Library {
    public static final BuiltIns BUILT_INS = new BuiltIns(List.of(
            AggregateFunctions.class,
            Base64Functions.class,
            BitFunctions.class,
            BuildingFunctions.class,
            ByteFunctions.class,
            CharacterFunctions.class,
            ChecksumFunctions.class,
            DateArithmeticFunctions.class,
            DateConstructionFunctions.class,
            DatePartFunctions.class,
            DateTruncationFunctions.class,
            FloatFunctions.class,
            FormatFunctions.class,
            FuzzyFunctions.class,
            JsonAggregates.class,
            JsonFunctions.class,
            LogicalFunctions.class,
            NameFunctions.class,
            NumberTextFunctions.class,
            PercentileFunctions.class,
            RandomFunctions.class,
            RegexpFunctions.class,
            RegexpTableFunctions.class,
            RoundingFunctions.class,
            SearchFunctions.class,
            SliceFunctions.class,
            SplitFunctions.class,
            TimeZoneFunctions.class,
            VariantFunctions.class,
            SessionFunctions.class,
            WindowFunctions.class));

    private Library() {}
}
