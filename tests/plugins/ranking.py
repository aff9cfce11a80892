from stylesteer.plugins import Ranking, register, top


@register("own")
class Own(Ranking):
    def select(self, style, other, k):
        return top(style.mean - other.mean, k)
