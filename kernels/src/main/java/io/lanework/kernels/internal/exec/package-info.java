/** One public call: the checks of its arguments, its operation and workspace, its workers, and cancelling. */
@NullMarked
package io.lanework.kernels.internal.exec;

import org.jspecify.annotations.NullMarked;
