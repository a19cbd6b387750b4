package io.lanework.kernels;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.lanework.fixtures.OnEveryPath;
import io.lanework.fixtures.Sandbox;
import io.lanework.fixtures.Values;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@OnEveryPath
@Tag("once")
class ColumnBuilderTest {
    @ParameterizedTest
    @EnumSource
    void appendsItsOwnViewAndKeepsEarlierOnes(ColumnType type, SplittableRandom random, Sandbox sandbox) {
        Column rows = Values.random(type, 100_001, 500, random).toColumn(sandbox, random);
        List<String> text = Values.text(rows);
        try (ColumnBuilder builder = ColumnBuilder.of(type)) {
            builder.append(rows);
            Column first = builder.view();
            builder.append(builder.view());
            assertThat(Values.text(first)).isEqualTo(text);
            assertThat(Values.text(builder.view()))
                    .isEqualTo(Stream.concat(text.stream(), text.stream()).toList());
        }
    }

    @Test
    void endsItsViewsWhenClearedOrClosed() {
        ColumnBuilder builder = ColumnBuilder.of(ColumnType.INT);
        for (Runnable end : List.<Runnable>of(builder::clear, builder::close)) {
            builder.append(Column.of(new int[] {1, 2}));
            Column view = builder.view();
            end.run();
            assertThatIllegalStateException().isThrownBy(() -> view.get(0)).withMessageContaining("cleared or closed");
            assertThatIllegalStateException().isThrownBy(() -> Bounds.of(view));
        }
        assertThatIllegalStateException().isThrownBy(builder::view).withMessageContaining("closed");
    }
}
