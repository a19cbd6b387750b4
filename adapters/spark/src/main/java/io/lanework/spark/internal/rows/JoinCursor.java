package io.lanework.spark.internal.rows;

import static io.lanework.spark.internal.rows.RowPages.NONE;

import io.lanework.spark.internal.Subexpressions;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.BasePredicate;
import org.apache.spark.sql.catalyst.expressions.BindReferences;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import org.apache.spark.sql.catalyst.expressions.Predicate;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.expressions.codegen.GeneratePredicate;
import org.apache.spark.sql.catalyst.expressions.package$;
import org.apache.spark.sql.execution.RowIterator;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.collection.Iterator;

/**
 * Walks the joined rows of one partition, in the order of the streamed side. A side without a partner is a row of nulls.
 *
 * <p>Only the lookup of keys runs ahead of the consumer. A condition can fail, so it is evaluated pair by pair when a row is asked
 * for, on no pair that Spark's own join would skip.
 */
final class JoinCursor extends RowIterator {
    private final JoinTask task;
    private final BuildTable table;
    private final RowPages buildRows;
    private final RowBatch batch;
    private final TaskContext context;
    private final @Nullable BasePredicate streamedCondition;
    private final @Nullable BasePredicate pairCondition;
    private final UnsafeProjection toOutput;
    private final InternalRow streamedNulls;
    private final InternalRow buildNulls;
    private final UnsafeRow buildRow;
    private final JoinedRow pair = new JoinedRow();
    private final long[] chains = new long[RowBatch.MAX_ROWS];

    /** The streamed row at hand, as its place in the batch. */
    private int index;

    /** Whether that row has had no partner so far, and has yet to be reported as such. */
    private boolean unmatched;

    /** The next build row to look at. */
    private long candidate = NONE;

    /** The next chain to search for build rows that no streamed row has matched. */
    private int unsearchedChain;

    private boolean streamEnded;
    private boolean ended;

    JoinCursor(JoinTask task, BuildTable table, Iterator<InternalRow> streamedRows, TaskContext context) {
        this.task = task;
        this.table = table;
        this.context = context;
        buildRows = table.rows();
        batch = new RowBatch(task.streamed(), streamedRows);
        streamedCondition = compile(task.streamedCondition());
        pairCondition = compile(task.pairCondition());
        toOutput = task.projection();
        streamedNulls = new GenericInternalRow(task.streamed().fields().size());
        buildNulls = new GenericInternalRow(task.build().fields().size());
        buildRow = new UnsafeRow(task.build().fields().size());
        streamEnded = table.rowsRead() == 0 && !task.kind().keepsUnmatchedStreamed;
    }

    private @Nullable BasePredicate compile(Option<Expression> condition) {
        if (condition.isEmpty()) {
            return null;
        }
        Expression bound =
                BindReferences.bindReference(condition.get(), package$.MODULE$.AttributeSeq(task.fields()), false);
        BasePredicate predicate =
                Subexpressions.repeatIn(bound) ? GeneratePredicate.generate(bound, false) : Predicate.create(bound);
        predicate.initialize(context.partitionId());
        return predicate;
    }

    /** Moves to the next joined row. After the last, it frees the memory and returns false. */
    @Override
    public boolean advanceNext() {
        if (!ended && (nextOfStream() || (task.kind().keepsUnmatchedBuild && nextUnmatchedBuildRow()))) {
            task.metrics().outputRows().add(1L);
            return true;
        }
        ended = true;
        table.close();
        return false;
    }

    private boolean nextOfStream() {
        while (!streamEnded) {
            if (nextPartner()) {
                if (task.kind() != OutputKind.ANTI) {
                    return true;
                }
            } else if (unmatched && task.kind().keepsUnmatchedStreamed) {
                unmatched = false;
                pair.withRight(buildNulls);
                return true;
            } else {
                nextStreamedRow();
            }
        }
        return false;
    }

    private boolean nextPartner() {
        while (candidate != NONE) {
            long partner = table.seek(candidate, batch.keys(), index);
            if (partner == NONE) {
                break;
            }
            candidate = buildRows.next(partner);
            pair.withRight(buildRows.row(partner, buildRow));
            if (pairCondition == null || pairCondition.eval(pair)) {
                unmatched = false;
                if (task.kind().keepsUnmatchedBuild) {
                    buildRows.markMatched(partner);
                }
                if (task.kind().stopsAtFirstPartner()) {
                    candidate = NONE;
                }
                return true;
            }
        }
        candidate = NONE;
        return false;
    }

    private void nextStreamedRow() {
        context.killTaskIfInterrupted();
        if (++index >= batch.size()) {
            if (!batch.read()) {
                streamEnded = true;
                return;
            }
            table.findChains(batch, chains);
            index = 0;
        }
        pair.withLeft(batch.row(index));
        unmatched = true;
        boolean searches = chains[index] != NONE && (streamedCondition == null || streamedCondition.eval(pair));
        candidate = searches ? chains[index] : NONE;
    }

    private boolean nextUnmatchedBuildRow() {
        while (candidate != NONE || unsearchedChain < table.chainCount()) {
            if (candidate == NONE) {
                context.killTaskIfInterrupted();
                candidate = table.head(unsearchedChain++);
                continue;
            }
            long row = candidate;
            candidate = buildRows.next(row);
            if (!buildRows.isMatched(row)) {
                pair.apply(streamedNulls, buildRows.row(row, buildRow));
                return true;
            }
        }
        return false;
    }

    @Override
    public InternalRow getRow() {
        return toOutput.apply(pair);
    }
}
