package io.lanework.arrow.internal.operator;

import io.lanework.arrow.internal.key.DictionaryOrder;
import io.lanework.arrow.internal.memory.Call;
import io.lanework.arrow.internal.table.TableColumn;
import io.lanework.joins.Residual;
import io.lanework.joins.internal.spec.ColumnPair;
import io.lanework.joins.internal.spec.Condition;
import io.lanework.kernels.Column;
import java.util.List;
import java.util.Optional;

/** A caller's residual that compares two columns. Where those are views of Arrow columns, it is to heed their types and dictionaries. */
public record ViewComparison(Condition.Compared compared) {
    /** Empty for a caller's own predicate. It refuses views whose types do not go together. */
    public static Optional<ViewComparison> of(Residual residual) {
        if (!(residual instanceof Condition.Compared compared)) {
            return Optional.empty();
        }
        Optional<TableColumn> left = TableColumn.originOf(compared.columns().left());
        Optional<TableColumn> right = TableColumn.originOf(compared.columns().right());
        if (left.isPresent() && right.isPresent()) {
            var _ = OperandPair.ofResidual(left.get(), right.get());
        }
        return Optional.of(new ViewComparison(compared));
    }

    /** See {@link OperandPair#sharedOrder}. */
    public Optional<DictionaryOrder> sharedOrder(Call call) {
        return OperandPair.needsOrder(compared.comparison())
                ? OperandPair.sharedOrder(TableColumn.originOf(left()), TableColumn.originOf(right()), call)
                : Optional.empty();
    }

    /** The residual for the core. The call retains the vectors that it reads. */
    public Residual toResidual(Call call) {
        for (Column view : List.of(left(), right())) {
            TableColumn.originOf(view).ifPresent(origin -> origin.array(call));
        }
        return sharedOrder(call)
                .map(order -> new Condition.Compared(
                        ColumnPair.of(order.ranks(left(), call), order.ranks(right(), call)),
                        compared.comparison(),
                        compared.estimate()))
                .orElse(compared);
    }

    private Column left() {
        return compared.columns().left();
    }

    private Column right() {
        return compared.columns().right();
    }
}
