package io.lanework.spark.internal.aggregate;

import io.lanework.aggregate.GroupBy;
import io.lanework.kernels.Column;
import io.lanework.kernels.ColumnType;
import io.lanework.spark.internal.batch.Columns;
import io.lanework.spark.internal.batch.SparkTypes;
import io.lanework.spark.internal.expression.Unscaled;
import java.io.Serializable;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.errors.QueryExecutionErrors;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.jspecify.annotations.Nullable;

/**
 * One of the core's aggregates. Each of Spark's is made of a few of these.
 *
 * @param input bound; null for {@link Kind#ROWS}
 * @param type that of the result
 */
record Term(Kind kind, @Nullable Expression input, DataType type) implements Serializable {
    enum Kind {
        ROWS,
        COUNT,
        MIN,
        MAX,
        AVERAGE,
        POPULATION_VARIANCE,
        /** Null without a value. An overflow makes that of decimals null too, and fails that of longs. */
        SUM,
        /** That of longs outside the ANSI mode. */
        WRAPPING_SUM
    }

    GroupBy addTo(GroupBy grouping) {
        if (input == null) {
            return grouping.count();
        }
        Column column = Column.empty(SparkTypes.of(input.dataType()));
        return switch (kind) {
            case ROWS, COUNT -> grouping.count(column);
            case MIN -> grouping.min(column);
            case MAX -> grouping.max(column);
            case AVERAGE -> grouping.average(column);
            case POPULATION_VARIANCE -> grouping.populationVariance(column);
            case SUM, WRAPPING_SUM ->
                type instanceof DoubleType ? grouping.sum(column) : grouping.saturatingSum(column);
        };
    }

    /** Turns the core's result into one of the {@link #type}. */
    Column finish(Column result) {
        if (kind != Kind.SUM && kind != Kind.WRAPPING_SUM) {
            return result;
        }
        return switch (type) {
            case DecimalType decimal -> Columns.as(SparkTypes.of(decimal), Unscaled.nullIfBeyond(result, decimal));
            case DoubleType _ -> Columns.MATH.add(result, 0.0); // Spark starts from zero, so no sum is a negative one
            default -> kind == Kind.SUM ? exactLongs(result) : lowLongs(result);
        };
    }

    private static Column exactLongs(Column wide) {
        try {
            return Columns.as(ColumnType.LONG, wide);
        } catch (ArithmeticException overflow) {
            throw QueryExecutionErrors.arithmeticOverflowError("long overflow", "try_sum", null);
        }
    }

    private static Column lowLongs(Column wide) {
        long[] words = wide.values().toArray(ValueLayout.JAVA_LONG_UNALIGNED);
        long[] low = new long[wide.size()];
        Arrays.setAll(low, row -> words[2 * row]);
        return wide.validityBitmap()
                .map(bits -> Column.of(low).withValidity(bits, wide.validityOffset()))
                .orElseGet(() -> Column.of(low));
    }
}
