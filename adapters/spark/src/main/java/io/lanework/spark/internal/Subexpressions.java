package io.lanework.spark.internal;

import org.apache.spark.sql.catalyst.expressions.EquivalentExpressions;
import org.apache.spark.sql.catalyst.expressions.Expression;

/**
 * Spark's filters and predicates compute a repeated part of a condition once, ahead of the rest. Its compiled joins do not, so in
 * {@code x = y OR 1 / (x - y) BETWEEN 0 AND 5} only the former divide by zero.
 */
public final class Subexpressions {
    private Subexpressions() {}

    public static boolean repeatIn(Expression condition) {
        EquivalentExpressions parts = new EquivalentExpressions(false);
        parts.addExprTree(condition, parts.addExprTree$default$2());
        return parts.getCommonSubexpressions().nonEmpty();
    }
}
