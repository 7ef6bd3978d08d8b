// Stands for the game, and is long enough to be worth compressing.
export const step1 = () => 'the snake moves on';
export const step2 = () => 'the snake moves on';
export const step3 = () => 'the snake moves on';
export const step4 = () => 'the snake moves on';
export const step5 = () => 'the snake moves on';
export const step6 = () => 'the snake moves on';
export const step7 = () => 'the snake moves on';
export const step8 = () => 'the snake moves on';
