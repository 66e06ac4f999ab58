"""The instructor's side of homework, from a roster to grades.

Work flows through the modules in this order:

    intake, owners              copy in what was handed in, and tell whose it is
    attempts, which_counts      score each file, and choose the one that counts
    auto_marks                  keep the outcome in the store
    page, shares, decisions     people give marks (hand_marks) and settle doubts
    grades                      joins the automatic marks, the hand marks and the decisions
    export, feedback, report, term
"""
