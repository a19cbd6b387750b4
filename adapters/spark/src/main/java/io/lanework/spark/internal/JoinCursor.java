package io.lanework.spark.internal;

import io.lanework.joins.JoinProbe;
import io.lanework.joins.Residual;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.BasePredicate;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import org.apache.spark.sql.catalyst.expressions.Predicate;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.execution.RowIterator;
import scala.collection.Iterator;
import scala.jdk.javaapi.OptionConverters;

/** Walks the joined rows of one partition. A side without a partner is a row of nulls. */
final class JoinCursor extends RowIterator {
    private final JoinTask task;
    private final Partition partition;
    private final Iterator<InternalRow> input;
    private final KeyBatch keys;
    private final RowStore.Reader streamed;
    private final RowStore.Reader build;
    private final Pairs pairs;
    private final JoinedRow both = new JoinedRow();
    private final UnsafeProjection toOutput;

    private int index;
    private int count;
    private boolean inputEnded;
    private boolean ended;

    JoinCursor(
            JoinTask task, Partition partition, Iterator<InternalRow> streamedRows, Iterator<InternalRow> buildRows) {
        this.task = task;
        this.partition = partition;
        input = streamedRows;
        toOutput = task.projection();
        keys = new KeyBatch(task.streamed());
        streamed = partition.streamedRows.reader(Pairs.CAPACITY);
        build = partition.buildRows.reader(Pairs.CAPACITY);
        JoinProbe probe = partition.build(
                buildRows, OptionConverters.toJava(task.condition()).map(this::residual));
        pairs = new Pairs(probe, task.keepsOrder(), partition.context);
    }

    /** It may use the readers, since it runs only when the rows that they hold have been consumed. */
    private Residual residual(Expression condition) {
        BasePredicate predicate = Predicate.create(condition, task.fields());
        predicate.initialize(partition.context.partitionId());
        return Residual.of("condition", (candidates, passed) -> {
            streamed.fetch(candidates.size(), i -> pairs.inBatch(candidates.leftRow(i)));
            build.fetch(candidates.size(), candidates::rightRow);
            for (int i = 0; i < candidates.size(); i++) {
                passed[i] = predicate.eval(both.apply(streamed.get(i), build.get(i)));
            }
        });
    }

    /** Moves to the next pair. After the last, it frees the memory and returns false. */
    @Override
    public boolean advanceNext() {
        if (++index >= count && !refill()) {
            return false;
        }
        task.metrics().outputRows().add(1L);
        return true;
    }

    private boolean refill() {
        index = 0;
        while (!ended && (count = pairs.next()) == 0) {
            startNextBatch();
        }
        streamed.fetch(count, pairs::streamedRow);
        build.fetch(count, pairs::buildRow);
        return !ended;
    }

    private void startNextBatch() {
        if (inputEnded) {
            ended = true;
            partition.close();
            return;
        }
        partition.streamedRows.clear();
        if (keys.read(input, partition.streamedRows) > 0) {
            pairs.start(keys.columns());
        } else {
            inputEnded = true;
            pairs.startUnmatched();
        }
    }

    @Override
    public InternalRow getRow() {
        return toOutput.apply(both.apply(streamed.get(index), build.get(index)));
    }
}
