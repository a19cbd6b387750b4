package io.lanework.arrow.internal.operator;

import io.lanework.arrow.internal.key.DictionaryOrder;
import io.lanework.arrow.internal.memory.Call;
import io.lanework.arrow.internal.table.TableColumn;
import io.lanework.joins.Comparison;
import io.lanework.joins.Residual;
import io.lanework.kernels.Column;
import java.util.List;
import java.util.Optional;

/** A caller's residual that compares two columns. Where those are views of Arrow columns, it is to heed their types and dictionaries. */
public record ViewComparison(Residual residual, Column left, Comparison comparison, Column right) {
    /** Empty for a caller's own predicate. It refuses views whose types do not go together. */
    public static Optional<ViewComparison> of(Residual residual) {
        List<Column> columns = residual.columns();
        return residual.comparison().map(comparison -> {
            Optional<TableColumn> left = TableColumn.originOf(columns.getFirst());
            Optional<TableColumn> right = TableColumn.originOf(columns.getLast());
            if (left.isPresent() && right.isPresent()) {
                var _ = OperandPair.ofResidual(left.get(), right.get());
            }
            return new ViewComparison(residual, columns.getFirst(), comparison, columns.getLast());
        });
    }

    /** See {@link OperandPair#sharedOrder}. */
    public Optional<DictionaryOrder> sharedOrder(Call call) {
        return OperandPair.needsOrder(comparison)
                ? OperandPair.sharedOrder(TableColumn.originOf(left), TableColumn.originOf(right), call)
                : Optional.empty();
    }

    /** The residual for the core. The call retains the vectors that it reads. */
    public Residual toResidual(Call call) {
        for (Column view : List.of(left, right)) {
            TableColumn.originOf(view).ifPresent(origin -> origin.array(call));
        }
        return sharedOrder(call)
                .map(order -> Residual.compare(order.ranks(left, call), comparison, order.ranks(right, call)))
                .orElse(residual);
    }
}
