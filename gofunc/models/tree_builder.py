"""Growing, pruning and consulting one decision tree over sparse binary features.

A split sends the few genes that have its feature to a new *branch*. The many that lack it stay on the same branch, one
node further down. So a branch is a chain of "lacks it" nodes, which is grown to its end before the next is begun. Only
the genes that leave are counted again: the counts of those that stay follow by subtraction, and the root's are shared
by all terms. Queries travel down the tree as it grows, so no tree is stored.

Genes, queries, features and nodes are all positions. A branch goes by its first node, and the root is node 0.
"""

from typing import NamedTuple

import numpy as np

from gofunc.common.arrays import Array
from gofunc.common.compiled import Pattern, columns_of, kernel, kernel_step

ROOT = 0
NO_CHILD = 0
"""The root is no node's child, so its number is free to mark a leaf."""
NO_SPLIT = -1
LEAST_GAIN = 1e-9
"""A split must lower the entropy by more than rounding error could."""


class Features(NamedTuple):
    """The binary features of the training genes and of the queries."""

    of_gene: Pattern
    genes_with: Pattern
    queries_with: Pattern


class Criterion(NamedTuple):
    """What makes a split allowed, good, and worth keeping."""

    min_leaf: int
    features_tried: int
    """How many features, drawn at random, compete for a split. More are drawn if none of them helps."""
    pruning_z: float
    """The normal quantile of C4.5's confidence limit. At 0 nothing is pruned."""
    xlogx: Array
    """n log n, for every count of genes."""


class Sample(NamedTuple):
    """The genes that one tree learns from. Every count of genes below is a sum of these weights."""

    weight: Array
    """By gene: how often it was drawn."""
    having: Array
    """By feature: the genes that have it."""


class Splitter(NamedTuple):
    """The counts at the node that is being split."""

    having: Array
    """By feature: the node's genes that have it."""
    positives_having: Array
    """By feature: those of them that have the term."""
    usable: Array
    """By feature: whether it lies outside the term's lineage."""
    candidates: Array
    """Starts with the features that may still split the node."""
    positive_weight: Array
    """By gene: its weight if it has the term, or else 0."""


class Nodes(NamedTuple):
    """The tree, by node. A child always comes after its parent."""

    size: Array
    positives: Array
    child: Array
    """The child whose genes have the split's feature. The child whose genes lack it is the next node."""
    share: Array
    """The score that the node gives: the share of positives in it, or in the pruned node above it."""
    errors: Array
    """The errors expected of its subtree, after pruning."""
    is_pruned: Array


class Branches(NamedTuple):
    """The branches, and who is on which."""

    feature: Array
    """By branch: the feature of the split that began it."""
    leaf: Array
    """By branch: its last node."""
    waiting: Array
    """A stack of the branches that are yet to be grown."""
    of_gene: Array
    of_query: Array


class TreeBuilder:
    """Grows one tree after another in the same scratch space. Each thread needs its own."""

    def __init__(self, features: Features, criterion: Criterion, query_count: int) -> None:
        gene_count = len(features.of_gene.indptr) - 1
        feature_count = len(features.genes_with.indptr) - 1
        most_nodes = 2 * gene_count + 2
        self._features = features
        self._criterion = criterion
        self._splitter = Splitter(
            having=np.empty(feature_count, np.int32),
            positives_having=np.empty(feature_count, np.int32),
            usable=np.empty(feature_count, bool),
            candidates=np.empty(feature_count, np.int32),
            positive_weight=np.empty(gene_count, np.int32),
        )
        self._nodes = Nodes(
            size=np.empty(most_nodes, np.int32),
            positives=np.empty(most_nodes, np.int32),
            child=np.empty(most_nodes, np.int32),
            share=np.empty(most_nodes),
            errors=np.empty(most_nodes),
            is_pruned=np.empty(most_nodes, bool),
        )
        self._branches = Branches(
            feature=np.empty(most_nodes, np.int32),
            leaf=np.empty(most_nodes, np.int32),
            waiting=np.empty(most_nodes, np.int32),
            of_gene=np.empty(gene_count, np.int32),
            of_query=np.empty(query_count, np.int32),
        )

    def add_votes(self, votes: Array, sample: Sample, positive_genes: Array, lineage: Array, seed: int) -> None:
        """Grow one term's tree, and add the score of each query's leaf to its votes.

        Parameters
        ----------
        votes
            By query. It is changed in place.
        sample
            The genes to learn from.
        positive_genes
            The training genes that have the term.
        lineage
            The features that the tree may not use.
        seed
            Decides which features compete for each split.
        """
        scratch = self._splitter, self._nodes, self._branches
        _grow_and_vote(self._features, self._criterion, sample, positive_genes, lineage, seed, votes, *scratch)


@kernel
def _grow_and_vote(
    features: Features,
    criterion: Criterion,
    sample: Sample,
    positive_genes: Array,
    lineage: Array,
    seed: int,
    votes: Array,
    splitter: Splitter,
    nodes: Nodes,
    branches: Branches,
) -> None:
    np.random.seed(seed)
    branches.of_gene[:] = ROOT
    branches.of_query[:] = ROOT
    branches.waiting[0] = ROOT
    waiting_count = 1
    node_count = 1
    while waiting_count:
        waiting_count -= 1
        branch = branches.waiting[waiting_count]
        if branch == ROOT:
            candidate_count = _count_root(splitter, nodes, features.of_gene, sample, positive_genes, lineage)
        else:
            candidate_count = _count_branch(splitter, features, sample.weight, branches, branch)
        node = branch
        while _is_mixed(nodes, node):
            size = nodes.size[node]
            feature, candidate_count = _best_split(splitter, criterion, candidate_count, size, nodes.positives[node])
            if feature == NO_SPLIT:
                break
            has_it = node_count
            lacks_it = node_count + 1
            node_count += 2
            _add_children(nodes, node, has_it, splitter.having[feature], splitter.positives_having[feature])
            branches.feature[has_it] = feature
            branches.leaf[has_it] = has_it
            _branch_off(branches, branch, has_it, features, sample.weight, splitter, _is_mixed(nodes, lacks_it))
            if _is_mixed(nodes, has_it):
                branches.waiting[waiting_count] = has_it
                waiting_count += 1
            node = lacks_it
        branches.leaf[branch] = node

    for node in range(node_count):
        nodes.share[node] = nodes.positives[node] / nodes.size[node]
    if criterion.pruning_z:
        _prune(nodes, node_count, criterion.pruning_z)
    for query in range(len(votes)):
        leaf = branches.leaf[branches.of_query[query]]
        votes[query] += nodes.share[leaf]


@kernel_step
def _is_mixed(nodes: Nodes, node: int) -> bool:
    return 0 < nodes.positives[node] < nodes.size[node]


@kernel_step
def _count_root(
    splitter: Splitter, nodes: Nodes, features_of_gene: Pattern, sample: Sample, positive_genes: Array, lineage: Array
) -> int:
    """Start a tree, and set the splitter to its root. Returns the number of candidates."""
    for feature in range(len(sample.having)):
        splitter.having[feature] = sample.having[feature]
        splitter.positives_having[feature] = 0
        splitter.usable[feature] = True
    for feature in lineage:
        splitter.usable[feature] = False

    size = 0
    for gene in range(len(sample.weight)):
        size += sample.weight[gene]
        splitter.positive_weight[gene] = 0
    positives = 0
    for gene in positive_genes:
        weight = sample.weight[gene]
        positives += weight
        splitter.positive_weight[gene] = weight
        for feature in columns_of(features_of_gene, gene):
            splitter.positives_having[feature] += weight
    nodes.size[ROOT] = size
    nodes.positives[ROOT] = positives
    nodes.child[ROOT] = NO_CHILD

    candidate_count = 0
    for feature in range(len(sample.having)):
        if splitter.usable[feature] and splitter.having[feature]:
            splitter.candidates[candidate_count] = feature
            candidate_count += 1
    return candidate_count


@kernel_step
def _count_branch(splitter: Splitter, features: Features, weights: Array, branches: Branches, branch: int) -> int:
    """Set the splitter to a branch's first node. Returns the number of candidates."""
    splitter.having[:] = 0
    splitter.positives_having[:] = 0
    candidate_count = 0
    for gene in columns_of(features.genes_with, branches.feature[branch]):
        if branches.of_gene[gene] != branch:
            continue
        weight = weights[gene]
        positive_weight = splitter.positive_weight[gene]
        for feature in columns_of(features.of_gene, gene):
            if splitter.having[feature] == 0 and splitter.usable[feature]:
                splitter.candidates[candidate_count] = feature
                candidate_count += 1
            splitter.having[feature] += weight
            splitter.positives_having[feature] += positive_weight
    return candidate_count


@kernel_step
def _best_split(
    splitter: Splitter, criterion: Criterion, candidate_count: int, size: int, positives: int
) -> tuple[int, int]:
    """The feature that leaves the least entropy, or NO_SPLIT, and the number of candidates that remain."""
    xlogx = criterion.xlogx
    candidates = splitter.candidates
    best_feature = NO_SPLIT
    least_entropy = xlogx[size] - xlogx[positives] - xlogx[size - positives] - LEAST_GAIN
    tried = 0
    while tried < candidate_count and (tried < criterion.features_tried or best_feature == NO_SPLIT):
        if criterion.features_tried < candidate_count:
            drawn = tried + int(np.random.random() * (candidate_count - tried))
            candidates[tried], candidates[drawn] = candidates[drawn], candidates[tried]
        feature = candidates[tried]
        having = splitter.having[feature]
        lacking = size - having
        if having < criterion.min_leaf or lacking < criterion.min_leaf:
            # Counts only fall along a branch, so the feature stays useless.
            candidate_count -= 1
            candidates[tried] = candidates[candidate_count]
            continue
        positives_having = splitter.positives_having[feature]
        positives_lacking = positives - positives_having
        entropy = xlogx[having] - xlogx[positives_having] - xlogx[having - positives_having]
        entropy = entropy + xlogx[lacking] - xlogx[positives_lacking] - xlogx[lacking - positives_lacking]
        if entropy < least_entropy:
            best_feature = feature
            least_entropy = entropy
        tried += 1
    return best_feature, candidate_count


@kernel_step
def _add_children(nodes: Nodes, parent: int, has_it: int, having: int, positives_having: int) -> None:
    lacks_it = has_it + 1
    nodes.child[parent] = has_it
    nodes.size[has_it] = having
    nodes.positives[has_it] = positives_having
    nodes.child[has_it] = NO_CHILD
    nodes.size[lacks_it] = nodes.size[parent] - having
    nodes.positives[lacks_it] = nodes.positives[parent] - positives_having
    nodes.child[lacks_it] = NO_CHILD


@kernel_step
def _branch_off(
    branches: Branches, old: int, new: int, features: Features, weights: Array, splitter: Splitter, recount: bool
) -> None:
    """Move the genes and queries that have the new branch's feature. With `recount`, the splitter loses those genes."""
    split_feature = branches.feature[new]
    for gene in columns_of(features.genes_with, split_feature):
        if branches.of_gene[gene] != old or weights[gene] == 0:
            continue
        branches.of_gene[gene] = new
        if recount:
            weight = weights[gene]
            positive_weight = splitter.positive_weight[gene]
            for feature in columns_of(features.of_gene, gene):
                splitter.having[feature] -= weight
                splitter.positives_having[feature] -= positive_weight
    for query in columns_of(features.queries_with, split_feature):
        if branches.of_query[query] == old:
            branches.of_query[query] = new


@kernel_step
def _prune(nodes: Nodes, node_count: int, z: float) -> None:
    """Where a leaf is expected to err no more than a subtree, give the whole subtree the score of its top."""
    for node in range(node_count - 1, -1, -1):
        nodes.errors[node] = _expected_errors(nodes.size[node], nodes.positives[node], z)
        nodes.is_pruned[node] = False
        child = nodes.child[node]
        if child != NO_CHILD:
            errors_if_split = nodes.errors[child] + nodes.errors[child + 1]
            nodes.is_pruned[node] = nodes.errors[node] <= errors_if_split
            nodes.errors[node] = min(nodes.errors[node], errors_if_split)
    for node in range(node_count):
        if nodes.is_pruned[node] and nodes.child[node] != NO_CHILD:
            for child in range(nodes.child[node], nodes.child[node] + 2):
                nodes.is_pruned[child] = True
                nodes.share[child] = nodes.share[node]


@kernel_step
def _expected_errors(size: int, positives: int, z: float) -> float:
    """C4.5's pessimistic estimate: the upper confidence limit of a leaf's errors."""
    errors = min(positives, size - positives)
    rate = min((errors + 0.5) / size, 1.0)
    margin = z * np.sqrt(rate * (1 - rate) / size + z * z / (4 * size * size))
    return size * (rate + z * z / (2 * size) + margin) / (1 + z * z / size)
