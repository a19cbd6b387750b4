package io.lanework.spark.internal.batch;

import io.lanework.joins.Comparison;
import io.lanework.kernels.ColumnType;
import io.lanework.spark.internal.Scala;
import io.lanework.spark.internal.Unsupported;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GreaterThan;
import org.apache.spark.sql.catalyst.expressions.GreaterThanOrEqual;
import org.apache.spark.sql.catalyst.expressions.KnownFloatingPointNormalized;
import org.apache.spark.sql.catalyst.expressions.LessThan;
import org.apache.spark.sql.catalyst.expressions.LessThanOrEqual;
import org.apache.spark.sql.catalyst.expressions.Not;
import org.apache.spark.sql.catalyst.optimizer.NormalizeNaNAndZero;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.ByteType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DayTimeIntervalType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.IntegerType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.ShortType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;
import org.apache.spark.sql.types.YearMonthIntervalType;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.Seq;

/** The column types that hold Spark's. Each is hashed and ordered as Spark's own type is. */
public final class SparkTypes {
    private SparkTypes() {}

    /** Throws {@link Unsupported} if there is none. */
    public static ColumnType of(DataType type) {
        ColumnType own = find(type);
        if (own == null) {
            throw new Unsupported("the type " + type.simpleString() + " is not supported in columns");
        }
        return own;
    }

    public static boolean isSupported(DataType type) {
        return find(type) != null;
    }

    private static @Nullable ColumnType find(DataType type) {
        return switch (type) {
            case BooleanType _ -> ColumnType.BOOLEAN;
            case ByteType _ -> ColumnType.BYTE;
            case ShortType _ -> ColumnType.SHORT;
            case IntegerType _, DateType _, YearMonthIntervalType _ -> ColumnType.INT;
            case LongType _, TimestampType _, TimestampNTZType _, DayTimeIntervalType _ -> ColumnType.LONG;
            case FloatType _ -> ColumnType.FLOAT;
            case DoubleType _ -> ColumnType.DOUBLE;
            case DecimalType decimal ->
                decimal.precision() <= Decimal.MAX_LONG_DIGITS() ? ColumnType.LONG : ColumnType.INT128;
            case StringType text when text.equals(DataTypes.StringType) -> ColumnType.BINARY; // without a collation
            case BinaryType _ -> ColumnType.BINARY;
            default -> null;
        };
    }

    /** The types of an operator's output, all of which must be supported. */
    public static List<DataType> ofOutput(SparkPlan plan) {
        List<DataType> types = Scala.list(plan.output()).stream()
                .map(field -> field.dataType())
                .toList();
        types.forEach(SparkTypes::of);
        return types;
    }

    /**
     * The place of the column that an operand compares as, or -1 if that is not among {@code fields}. Lanework compares integers of any
     * widths, and takes all NaNs and both zeros as equal, so it needs no widening and no normalizing.
     */
    public static int ordinal(Expression operand, Seq<Attribute> fields) {
        return switch (operand) {
            case Attribute field ->
                Scala.list(fields).stream().map(Attribute::exprId).toList().indexOf(field.exprId());
            case Cast cast
            when cast.dataType() instanceof IntegralType wide
                    && cast.child().dataType() instanceof IntegralType narrow
                    && narrow.defaultSize() <= wide.defaultSize() -> ordinal(cast.child(), fields);
            case KnownFloatingPointNormalized known -> ordinal(known.child(), fields);
            case NormalizeNaNAndZero normalized -> ordinal(normalized.child(), fields);
            default -> -1;
        };
    }

    public static int ordinalOfKey(Expression key, Seq<Attribute> fields) {
        int ordinal = ordinal(key, fields);
        Unsupported.unless(ordinal >= 0, "the key " + key + " is no plain column");
        return ordinal;
    }

    /** The operator of a comparison, or nothing for any other expression. Its operands are {@link #operands}. */
    public static Optional<Comparison> comparison(Expression condition) {
        return Optional.ofNullable(
                switch (condition) {
                    case EqualTo _ -> Comparison.EQUAL;
                    case Not not when not.child() instanceof EqualTo -> Comparison.NOT_EQUAL;
                    case LessThan _ -> Comparison.LESS;
                    case LessThanOrEqual _ -> Comparison.LESS_OR_EQUAL;
                    case GreaterThan _ -> Comparison.GREATER;
                    case GreaterThanOrEqual _ -> Comparison.GREATER_OR_EQUAL;
                    default -> null;
                });
    }

    public static List<Expression> operands(Expression comparison) {
        List<Expression> operands = Scala.list((comparison instanceof Not not ? not.child() : comparison).children());
        Unsupported.unless(
                of(operands.getFirst().dataType()) == of(operands.getLast().dataType())
                        && (!(operands.getFirst().dataType() instanceof DecimalType)
                                || operands.getFirst()
                                        .dataType()
                                        .equals(operands.getLast().dataType())),
                "the operands of " + comparison + " differ in type");
        return operands;
    }

    /** The same comparison, with its operands exchanged. */
    public static Comparison mirrored(Comparison comparison) {
        return switch (comparison) {
            case EQUAL, NOT_EQUAL -> comparison;
            case LESS -> Comparison.GREATER;
            case LESS_OR_EQUAL -> Comparison.GREATER_OR_EQUAL;
            case GREATER -> Comparison.LESS;
            case GREATER_OR_EQUAL -> Comparison.LESS_OR_EQUAL;
        };
    }
}
