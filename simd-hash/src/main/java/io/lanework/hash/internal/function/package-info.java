/** Hash functions: a scalar definition of each, and kernels that apply it to a batch. Not API. */
@NullMarked
package io.lanework.hash.internal.function;

import org.jspecify.annotations.NullMarked;
