package io.lanework.spark.internal.expression;

import io.lanework.spark.internal.Scala;
import io.lanework.spark.internal.Unsupported;
import io.lanework.spark.internal.batch.ColumnAsVector;
import io.lanework.spark.internal.batch.InputBatches;
import io.lanework.spark.internal.batch.SparkTypes;
import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.PlanExpression;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import scala.Function1;
import scala.collection.immutable.Seq;

/**
 * Computes some of Spark's expressions on batches. Kernels do the ordinary cases of the common ones. All else is left to Spark's own code: a
 * function that has no kernel, and a whole batch in which a value overflows. So each rule for errors, nulls and wrapping stays Spark's.
 *
 * <p>The driver makes one, and each task gets a copy.
 */
@SuppressWarnings("serial") // Spark's expressions are serializable
public final class Evaluator implements Function1<ColumnarBatch, ColumnarBatch>, Serializable {
    private final List<Expression> expressions;
    private final List<DataType> types;
    private final Map<Expression, RowByRow> bySpark = new HashMap<>();

    /** Takes expressions that are {@linkplain #bind bound}. */
    public Evaluator(List<Expression> expressions) {
        this.expressions = expressions;
        types = expressions.stream().map(Expression::dataType).toList();
    }

    /** As the constructor, for expressions on some fields. */
    public static Evaluator of(Seq<? extends Object> expressions, Seq<Attribute> fields) {
        return new Evaluator(Scala.list(expressions).stream()
                .map(each -> bind((Expression) each, fields))
                .toList());
    }

    /** Puts ordinals in the place of fields, and constants in that of subqueries, which must have run. */
    public static Expression bind(Expression expression, Seq<Attribute> fields) {
        return switch (expression) {
            case Alias alias -> bind(alias.child(), fields);
            case AttributeReference field ->
                new BoundReference(SparkTypes.ordinal(field, fields), field.dataType(), field.nullable());
            case org.apache.spark.sql.execution.ScalarSubquery subquery -> subquery.toLiteral();
            default -> expression.mapChildren(child -> bind(child, fields));
        };
    }

    /** Throws {@link Unsupported} if the result of an expression is no column, or depends on more than its row. */
    public static void check(Expression expression) {
        SparkTypes.of(expression.dataType());
        Unsupported.unless(
                expression.deterministic()
                        && !expression.exists(part -> part instanceof PlanExpression
                                && !(part instanceof org.apache.spark.sql.execution.ScalarSubquery)),
                "the expression " + expression + " is not supported in columns");
    }

    /** Whether a list of outputs does more than pick and rename columns. */
    public static boolean computes(Seq<NamedExpression> outputs) {
        return !Scala.list(outputs).stream()
                .allMatch(output -> (output instanceof Alias alias ? alias.child() : output) instanceof Attribute);
    }

    /** Takes one of {@link InputBatches}. A column of the result is computed only once it is asked for. */
    @Override
    public ColumnarBatch apply(ColumnarBatch batch) {
        Evaluation evaluation = new Evaluation(batch, part -> bySpark.computeIfAbsent(part, RowByRow::new));
        return ColumnAsVector.batch(types, batch.numRows(), i -> evaluation.result(expressions.get(i)));
    }
}
