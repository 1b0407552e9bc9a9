import pytest
import torch
from encoder_cases import assert_same_step, pad, prepared
from hypothesis import given
from hypothesis import strategies as st
from torch.nn import functional

from roast_absa.methods.bdtf import method as bdtf
from roast_absa.methods.bdtf import network, table
from roast_absa.methods.pieces import SENTIMENTS, Triplet
from roast_absa.reviews import Review


def plain_table(layers, states):
    """The whole padded batch, with one layer over the four concatenated parts of every cell."""
    relation, *blocks = layers
    size = states.shape[1]
    rows, columns = torch.broadcast_tensors(states[:, :, None], states[:, None])
    between = [states[:, min(i, j) : max(i, j) + 1].amax(1) for i in range(size) for j in range(size)]
    forms = torch.einsum("bijd,kde,bije->bijk", rows, relation.forms, columns)
    parts = torch.cat([rows, columns, torch.stack(between, 1).view_as(rows), forms], -1)
    weight = torch.cat(
        [x.weight for x in (relation.row, relation.column, relation.between, relation.bilinear)], 1
    )
    table = functional.gelu(functional.linear(parts, weight, relation.row.bias))
    for block in blocks:
        cells = table
        for layer, scale in zip((block.first, block.middle, block.last), block.scales, strict=True):
            kernel = layer.weight if layer.weight.ndim == 4 else layer.weight[..., None, None]
            cells = functional.conv2d(cells.movedim(-1, 1), kernel, layer.bias, padding="same").movedim(1, -1)
            cells = functional.rms_norm(cells, scale.shape, scale, eps=1e-12).relu()
        table = table + cells
    return table


def plain_loss(method, batch):
    rows = [[101, *example.passage.ids, 102] for example in batch]
    ids = pad(rows, max(map(len, rows)))
    tables = plain_table(method.network.table, method.network.backbone(ids, attention_mask=ids != 0)[0])
    corners = method.network.corners(tables)
    is_corner, real = torch.zeros_like(corners), torch.zeros_like(corners)
    features, labels = [], []
    for index, (passage, gold) in enumerate(batch):
        size, table = len(passage), tables[index]
        real[index, 1 : size + 1, 1 : size + 1] = 1
        classes = {}
        for (top, bottom), (left, right), polarity in gold:
            is_corner[index, top + 1, left + 1, 0] = is_corner[index, bottom + 1, right + 1, 1] = 1
            classes[top + 1, left + 1, bottom + 1, right + 1] = 1 + SENTIMENTS.index(polarity)
        chances = (corners[index].sigmoid() * real[index]).unbind(-1)
        kept = max(5, int(0.3 * size))
        starts, ends = [(x >= x.flatten().topk(kept).values[-1]).nonzero().tolist() for x in chances]
        for top, left in starts:
            for bottom, right in ends:
                if top <= bottom and left <= right:
                    inside = table[top : bottom + 1, left : right + 1].amax((0, 1))
                    features.append(torch.cat([table[top, left], table[bottom, right], inside]))
                    labels.append(classes.get((top, left, bottom, right), 0))
    assert set(labels) > {0}
    corner_losses = functional.binary_cross_entropy_with_logits(corners, is_corner, real, reduction="none")
    region_loss = functional.cross_entropy(
        method.network.regions(torch.stack(features)), torch.tensor(labels, device=ids.device)
    )
    return corner_losses.mean((0, 1, 2)).sum() + region_loss


@pytest.mark.parametrize("budget", [0, 2**30])
def test_tables_one_at_a_time_give_the_plain_loss_and_gradients(budget, monkeypatch):
    monkeypatch.setattr(bdtf, "TABLE_BUDGET", budget)
    method, batch = prepared("bdtf")
    for block in method.network.table[1:]:
        torch.nn.init.uniform_(block.scales, 0.5, 1.5)
    # An untrained network proposes no gold rectangle, so one that it does propose is made gold.
    _, reading = next(method.read([Review("1", batch[0].passage.text)]))
    top, left, bottom, right = reading.rectangles[0].tolist()
    batch[0].gold.append(Triplet((top, bottom), (left, right), "neutral"))
    assert_same_step(method, batch, plain_loss(method, batch))


@given(size=st.integers(1, 40), seed=st.integers(0, 99))
def test_range_maxima(size, seed):
    values = torch.randint(-9, 9, (size, 3), generator=torch.Generator().manual_seed(seed)).float()
    first, last = torch.triu_indices(size, size)
    plain = torch.cat([values[start:].cummax(0).values for start in range(size)])
    assert torch.equal(table.range_maxima(values, first, last), plain)


@given(size=st.integers(1, 20), count=st.integers(1, 12), seed=st.integers(0, 99), tied=st.booleans())
def test_each_winner_is_a_greatest_cell_of_its_rectangle(size, count, seed, tied):
    generator = torch.Generator().manual_seed(seed)
    values = torch.randn(size, size, 5, generator=generator)
    values = values.round() if tied else values
    rectangles = torch.randint(size, (count, 2, 2), generator=generator).sort(1).values.flatten(1)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(table, "_VALUES_AT_ONCE", 200)
        winners = table.rectangle_winners(values, rectangles)
    for (top, left, bottom, right), cells in zip(rectangles, winners, strict=True):
        rows, columns = cells // size, cells % size
        assert ((top <= rows) & (rows <= bottom) & (left <= columns) & (columns <= right)).all()
        greatest = values[top : bottom + 1, left : right + 1].amax((0, 1))
        assert torch.equal(values[rows, columns, range(5)], greatest)


def test_tied_corners_do_not_multiply_the_candidates():
    assert len(network.candidates(torch.zeros(50, 50, 2))) <= 15**2
    assert network.candidates(torch.zeros(1, 1, 2)).tolist() == [[0, 0, 0, 0]]


def test_a_batch_without_candidates_trains_its_corners(monkeypatch):
    monkeypatch.setattr(network, "candidates", lambda corners: corners.new_zeros(0, 4, dtype=torch.long))
    method, batch = prepared("bdtf")
    (loss,) = method.losses(batch)
    loss.backward()
    assert loss > 0
    assert method.network.corners.weight.grad.norm() > 0
    assert method.predict([Review("1", "Fine.")])[0].quads == ()
